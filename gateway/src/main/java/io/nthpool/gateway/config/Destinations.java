package io.nthpool.gateway.config;

import io.netty.handler.ssl.SslContext;
import io.nthpool.gateway.proxy.Destination;
import io.nthpool.gateway.proxy.DestinationRules;
import io.nthpool.gateway.proxy.Dialer;
import io.nthpool.model.node.Listener;
import io.nthpool.model.settings.UpstreamUrl;
import java.util.Set;

/** Makes the destinations of tenants' pools, each guarded by the rules in force when it connects. */
public final class Destinations {
    private final Dialer dialer;
    private final SslContext tls = Dialer.verifying(null);
    private volatile Set<Listener> ownListeners = Set.of();

    public Destinations(Dialer dialer) {
        this.dialer = dialer;
    }

    public Dialer dialer() {
        return dialer;
    }

    /** Sets where Nthpool's own nodes and its database listen. */
    public void protect(Set<Listener> listeners) {
        ownListeners = listeners;
    }

    Destination to(UpstreamUrl.Origin origin, LiveTenant tenant) {
        return new Destination(
                dialer,
                origin,
                tls,
                (address, port) ->
                        new DestinationRules(tenant.allowedNetworks(), ownListeners).objection(address, port));
    }
}
