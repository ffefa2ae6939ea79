package io.nthpool.model.node;

import io.nthpool.model.cluster.Placement;
import io.nthpool.model.settings.KeySettings;
import io.nthpool.model.settings.PoolSettings;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One line of the config stream: the present state of all that changed after {@code since}, up to {@code version}.
 * With nothing in it, it shows that the stream is alive.
 *
 * @param snapshot whether this is everything, so that whatever it leaves out is gone
 * @param removed ids of deleted tenants, pools and keys
 */
public record ConfigUpdate(
        boolean snapshot,
        long since,
        long version,
        List<TenantConfig> tenants,
        List<PoolConfig> pools,
        List<KeyConfig> keys,
        List<GroupConfig> groups,
        List<UUID> removed) {

    /** A stream is never silent for longer than this. */
    public static final Duration KEEP_ALIVE = Duration.ofSeconds(1);

    public record TenantConfig(UUID id, String name, List<String> allowedNetworks) {}

    /** @param settings with the real values of {@code upstream.headers} */
    public record PoolConfig(UUID id, UUID tenant, String name, String subdomain, PoolSettings settings) {}

    public record KeyConfig(UUID id, UUID pool, String hash, KeySettings settings) {}

    /**
     * @param id the id of the group's pool
     * @param quarantineMs for how much longer the group admits nothing, after the unclean loss of its gateway
     * @param learned as an owner last reported it; null if none ever has
     */
    public record GroupConfig(UUID id, Placement placement, long quarantineMs, PoolLoad.@Nullable Learned learned) {}
}
