package io.nthpool.gateway.config;

import io.nthpool.gateway.admission.Gate;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.admission.Policy;
import io.nthpool.gateway.admission.Readings;
import io.nthpool.gateway.cache.PoolCache;
import io.nthpool.gateway.lock.PoolLocks;
import io.nthpool.gateway.metrics.PoolMeters;
import io.nthpool.gateway.proxy.Destination;
import io.nthpool.gateway.signature.ReplayGuard;
import io.nthpool.model.node.ConfigUpdate;
import io.nthpool.model.node.PoolLoad;
import io.nthpool.model.settings.PoolSettings;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A pool on this node. It outlives edits, and even its own deletion while requests are running, so that a pool made
 * again under the same name goes on counting them.
 */
public final class LivePool {
    private final String name;
    private final Gate gate;
    private final PoolMeters meters;
    private final PoolCache cache;
    private final ReplayGuard signatures;
    private final PoolLocks locks;
    private final Map<Outcome, LongAdder> outcomes = new ConcurrentHashMap<>(2);
    private volatile ConfigUpdate.PoolConfig config;
    private volatile LiveTenant tenant;
    private volatile Target target;

    // Used on the cluster thread only.
    final Map<UUID, LiveKey> keys = new HashMap<>();
    private @Nullable LiveBudget budget;

    /** Closed until it has been updated. */
    LivePool(
            ConfigUpdate.PoolConfig config,
            LiveTenant tenant,
            Gate gate,
            PoolLocks locks,
            PoolMeters meters,
            Destinations destinations) {
        this.name = config.name();
        this.config = config;
        this.tenant = tenant;
        this.gate = gate;
        this.locks = locks;
        this.meters = meters;
        this.cache = new PoolCache(tenant.cache());
        this.signatures = new ReplayGuard(tenant.memory());
        this.target = Target.of(config.settings(), tenant, destinations, null);
    }

    public UUID id() {
        return config.id();
    }

    public String name() {
        return name;
    }

    public LiveTenant tenant() {
        return tenant;
    }

    public Gate gate() {
        return gate;
    }

    public PoolMeters meters() {
        return meters;
    }

    public PoolCache cache() {
        return cache;
    }

    public ReplayGuard signatures() {
        return signatures;
    }

    public PoolLocks locks() {
        return locks;
    }

    /** Requests that are open at the upstream. Locks are not: they outlive this node. */
    public int requestsRunning() {
        return Math.max(0, gate.load().running() - locks.count());
    }

    public Target target() {
        return target;
    }

    public Collection<LiveKey> keys() {
        return keys.values();
    }

    public @Nullable LiveBudget budget() {
        return budget;
    }

    /** For a request that was not passed to another gateway. */
    public void ended(Outcome outcome) {
        LongAdder count = outcomes.get(outcome);
        (count != null ? count : outcomes.computeIfAbsent(outcome, unused -> new LongAdder())).increment();
    }

    /** A quick look, which leaves out the counts and what has been learned. */
    public boolean seemsAsIn(PoolLoad reported) {
        Gate.Load load = gate.load();
        return load.running() + load.runningElsewhere() == reported.inFlight()
                && load.waiting() == reported.queued()
                && load.limit() == reported.limit()
                && !target.policy().learns()
                && target.breaker() == null
                && Objects.equals(target.settings().rpm().max(), reported.rpmLimit());
    }

    public PoolLoad load() {
        Gate.Load load = gate.load();
        Readings readings = gate.readings();
        Breaker breaker = target.breaker();
        Map<String, Long> ended = new TreeMap<>();
        outcomes.forEach((outcome, count) -> ended.merge(outcome.code(), count.sum(), Long::sum));
        return new PoolLoad(
                load.running() + load.runningElsewhere(),
                load.waiting(),
                load.limit(),
                readings.rpm(),
                breaker == null ? null : breaker.state(),
                readings.changes(),
                ended,
                readings.learned());
    }

    public UUID tenantId() {
        return config.tenant();
    }

    String subdomain() {
        return config.subdomain();
    }

    void update(
            ConfigUpdate.PoolConfig changed,
            LiveTenant owner,
            @Nullable LiveBudget seatedIn,
            Destinations destinations) {
        ConfigUpdate.PoolConfig before = config;
        config = changed;
        tenant = owner;
        seat(seatedIn);
        aim(!changed.id().equals(before.id()), destinations);
        if (changed.purges() != before.purges()
                || !changed.settings().upstream().equals(before.settings().upstream())
                || !changed.settings().cache().enabled()) {
            cache.clear();
        }
    }

    /** @param afresh whether the connections must not be used again, as after a change of the destination rules */
    void aim(boolean afresh, Destinations destinations) {
        Destination before = target.destination();
        target = Target.of(tenant.plan().cut(config.settings()), tenant, destinations, afresh ? null : target);
        if (!before.equals(target.destination())) {
            before.keepIdle(0);
        }
        open();
    }

    void retire() {
        seat(null);
        target.destination().keepIdle(0);
        cache.setOpen(false);
        signatures.handOver();
        gate.configure(
                new Gate.Settings(Policy.fixed(0), 0, Outcome.UNKNOWN_POOL.because("The pool has been deleted"), null));
        locks.drop();
    }

    /** Puts the settings into force at the gate. */
    void open() {
        PoolSettings settings = target.settings();
        int share = settings.concurrency().max();
        int ceiling = Math.max(1, budget == null ? share : budget.ceiling(share));
        target.destination().keepIdle(settings.upstream().keepAlive() ? ceiling : 0);
        gate.configure(new Gate.Settings(
                new Policy(
                        config.settings().concurrency().upTo(ceiling),
                        settings.rpm(),
                        settings.tpm().max()),
                settings.queue().maxDepth(),
                settings.paused() ? Outcome.POOL_PAUSED.because("The pool is paused", 30) : null,
                budget == null ? null : new Gate.Seat(budget.group, share)));
        if (target.policy().learns()
                || settings.rpm().max() != null
                || settings.breaker().enabled()) {
            meters.showReadings(
                    gate,
                    () -> Optional.ofNullable(target.breaker())
                            .filter(Breaker::isOpen)
                            .isPresent());
        }
    }

    private void seat(@Nullable LiveBudget next) {
        if (!Objects.equals(next, budget)) {
            Optional.ofNullable(budget).ifPresent(old -> old.leave(this));
            Optional.ofNullable(next).ifPresent(joined -> joined.join(this));
            budget = next;
        }
    }
}
