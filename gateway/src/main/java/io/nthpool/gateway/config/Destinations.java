package io.nthpool.gateway.config;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.nthpool.gateway.proxy.Destination;
import io.nthpool.gateway.proxy.Dialer;
import io.nthpool.model.node.DestinationRules;
import io.nthpool.model.node.Listener;
import io.nthpool.model.settings.PoolSettings;
import io.nthpool.model.settings.UpstreamUrl;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.pem.PemContent;

/** Makes the destinations of tenants' pools, each guarded by the rules in force when it connects. */
public final class Destinations {
    private final Dialer dialer;
    private final SslContext tls = Dialer.verifying(SslContextBuilder.forClient());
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

    Destination to(UpstreamUrl.Origin origin, PoolSettings.@Nullable Tls own, LiveTenant tenant) {
        return new Destination(
                dialer,
                origin,
                own == null ? tls : context(own),
                (address, port) ->
                        new DestinationRules(tenant.allowedNetworks(), ownListeners).objection(address, port));
    }

    /** A private CA takes the place of the JVM's authorities. */
    private static SslContext context(PoolSettings.Tls own) {
        SslContextBuilder client = SslContextBuilder.forClient();
        PemContent authorities = PemContent.of(own.caPem());
        PemContent chain = PemContent.of(own.certPem());
        PemContent key = PemContent.of(own.keyPem());
        if (authorities != null) {
            client.trustManager(authorities.getCertificates());
        }
        if (chain != null && key != null) {
            client.keyManager(key.getPrivateKey(), chain.getCertificates());
        }
        return Dialer.verifying(client);
    }
}
