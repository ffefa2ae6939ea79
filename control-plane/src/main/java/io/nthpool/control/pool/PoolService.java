package io.nthpool.control.pool;

import io.nthpool.control.ControlSettings;
import io.nthpool.control.api.ApiException;
import io.nthpool.control.api.Body;
import io.nthpool.control.api.Names;
import io.nthpool.control.api.Paging;
import io.nthpool.control.api.Precondition;
import io.nthpool.control.api.Revised;
import io.nthpool.control.audit.AuditLog;
import io.nthpool.control.ledger.Entry;
import io.nthpool.control.placement.Placements;
import io.nthpool.control.secret.Vault;
import io.nthpool.control.tenant.TenantService;
import io.nthpool.model.node.ConfigUpdate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

@Service
public class PoolService {
    private final Pools pools;
    private final TenantService tenants;
    private final Placements placements;
    private final Vault vault;
    private final AuditLog audit;
    private final String domain;

    PoolService(
            Pools pools,
            TenantService tenants,
            Placements placements,
            Vault vault,
            AuditLog audit,
            ControlSettings settings) {
        this.pools = pools;
        this.tenants = tenants;
        this.placements = placements;
        this.vault = vault;
        this.audit = audit;
        this.domain = settings.domain();
    }

    /** @param ids null for all */
    public List<ConfigUpdate.PoolConfig> configs(@Nullable Set<UUID> ids) {
        return (ids == null ? pools.findAll() : pools.findAllById(ids))
                .stream().map(pool -> pool.config(vault)).toList();
    }

    Pool require(String tenant, String name) {
        UUID tenantId = tenants.idOf(tenant);
        return Optional.of(name)
                .filter(Names::isValid)
                .flatMap(valid -> pools.findByTenantIdAndName(tenantId, valid))
                .orElseThrow(() -> ApiException.notFound("pool"));
    }

    Revised<PoolView> get(String tenant, String name) {
        Pool pool = require(tenant, name);
        return new Revised<>(pool.view(domain), pool.revision());
    }

    Paging.Page<PoolView> list(String tenant, Paging paging) {
        List<Pool> found = pools.findByTenantIdAndNameGreaterThanOrderByName(
                tenants.idOf(tenant), paging.afterName(), paging.fetch());
        return paging.page(found.stream().map(pool -> pool.view(domain)), PoolView::name);
    }

    Revised<PoolView> put(Entry entry, String tenant, String name, Body body, Precondition precondition) {
        UUID tenantId = tenants.idOf(tenant);
        String defaultSubdomain = name + "--" + tenant;
        Names.require("name", name, Names.MAX_LABEL - ("--" + tenant).length());
        Optional<Pool> existing = pools.findByTenantIdAndName(tenantId, name);
        precondition.check(existing.map(Pool::revision).orElse(null));
        PoolDraft before = existing.map(pool -> pool.open(vault)).orElse(null);
        PoolDraft draft = PoolDraft.from(body, defaultSubdomain, before);
        Pool pool = existing.orElseGet(() -> new Pool(tenantId, name));
        if (!draft.equals(before)) {
            if (pools.existsBySubdomainAndIdNot(draft.subdomain(), pool.id())) {
                throw ApiException.conflict("subdomain_taken", "Another pool has this subdomain");
            }
            pool.revise(draft, vault, entry.changed(Entry.Kind.POOL, pool.id()));
            pools.saveAndFlush(pool);
            placements.track(entry, pool.id(), defaultSubdomain, draft.settings());
            audit.record(tenantId, pool.path(), before, draft);
        }
        return new Revised<>(pool.view(domain), pool.revision(), existing.isEmpty());
    }

    Revised<PoolView> patch(Entry entry, String tenant, String name, Body patch, Precondition precondition) {
        PoolView current = require(tenant, name).view(domain);
        HeldHeaders.respell(patch, current.settings().upstream().headers().keySet());
        LimitRules.clearOutdated(patch);
        return put(entry, tenant, name, patch.over(current), precondition);
    }

    void delete(Entry entry, String tenant, String name, Precondition precondition) {
        Pool pool = require(tenant, name);
        precondition.check(pool.revision());
        pools.delete(pool);
        entry.changed(Entry.Kind.POOL, pool.id());
        audit.record(pool.tenantId(), pool.path(), pool.view(domain), null);
    }

    void endQuarantine(Entry entry, String tenant, String name) {
        Pool pool = require(tenant, name);
        placements
                .endQuarantine(entry, pool.id())
                .ifPresent(until -> audit.record(
                        pool.tenantId(), pool.path() + "/quarantine", Map.of("quarantinedUntil", until), null));
    }
}
