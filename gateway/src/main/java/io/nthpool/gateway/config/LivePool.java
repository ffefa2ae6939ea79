package io.nthpool.gateway.config;

import io.nthpool.gateway.admission.Gate;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.admission.Readings;
import io.nthpool.gateway.admission.Refusal;
import io.nthpool.gateway.metrics.PoolMeters;
import io.nthpool.gateway.proxy.Destination;
import io.nthpool.model.node.ConfigUpdate;
import io.nthpool.model.node.PoolLoad;
import io.nthpool.model.settings.PoolSettings;
import io.nthpool.model.settings.UpstreamUrl;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * A pool on this node. It outlives edits, and even its own deletion while requests are running, so that a pool made
 * again under the same name goes on counting them.
 */
public final class LivePool {

    private final String name;
    private final Gate gate;
    private final PoolMeters meters;
    private volatile LiveTenant tenant;
    private volatile Target target;

    // Used on the cluster thread only.
    final Map<UUID, LiveKey> keys = new HashMap<>();
    private ConfigUpdate.PoolConfig config;

    LivePool(
            ConfigUpdate.PoolConfig config,
            LiveTenant tenant,
            Gate gate,
            PoolMeters meters,
            Destinations destinations) {
        this.name = config.name();
        this.config = config;
        this.tenant = tenant;
        this.gate = gate;
        this.meters = meters;
        UpstreamUrl url = UpstreamUrl.parse(config.settings().upstream().url());
        this.target = Target.of(config.settings(), url, destinations.to(url.origin(), tenant), null);
        open();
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

    public Target target() {
        return target;
    }

    public Collection<LiveKey> keys() {
        return keys.values();
    }

    public PoolLoad load() {
        Gate.Load load = gate.load();
        Readings readings = gate.readings();
        Breaker breaker = target.breaker();
        return new PoolLoad(
                load.running() + load.runningElsewhere(),
                load.waiting(),
                load.limit(),
                readings.rpm(),
                breaker == null ? null : breaker.state(),
                readings.changes(),
                readings.learned());
    }

    String subdomain() {
        return config.subdomain();
    }

    void update(ConfigUpdate.PoolConfig changed, LiveTenant owner, Destinations destinations) {
        boolean madeAgain = !changed.id().equals(config.id());
        config = changed;
        tenant = owner;
        UpstreamUrl url = UpstreamUrl.parse(changed.settings().upstream().url());
        aim(url, madeAgain || !url.origin().equals(target.url().origin()), destinations);
        open();
    }

    /** Connections made under other destination rules are not used again. */
    void reconnect(Destinations destinations) {
        aim(target.url(), true, destinations);
        open();
    }

    void retire() {
        target.destination().keepIdle(0);
        gate.configure(new Gate.Settings(0, 0, Outcome.UNKNOWN_POOL.because("The pool has been deleted")));
    }

    private void aim(UpstreamUrl url, boolean afresh, Destinations destinations) {
        Destination before = target.destination();
        boolean sameBreaker =
                !afresh && config.settings().breaker().equals(target.settings().breaker());
        target = Target.of(
                config.settings(),
                url,
                afresh ? destinations.to(url.origin(), tenant) : before,
                sameBreaker ? target.breaker() : null);
        if (afresh) {
            before.keepIdle(0);
        }
    }

    private void open() {
        PoolSettings settings = config.settings();
        int limit = settings.concurrency().max();
        target.destination().keepIdle(settings.upstream().keepAlive() ? limit : 0);
        Refusal closed = settings.paused() ? Outcome.POOL_PAUSED.because("The pool is paused", 30) : null;
        gate.configure(new Gate.Settings(target.policy(), settings.queue().maxDepth(), closed));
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
}
