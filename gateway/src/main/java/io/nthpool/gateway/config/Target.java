package io.nthpool.gateway.config;

import io.netty.util.AsciiString;
import io.nthpool.gateway.admission.Policy;
import io.nthpool.gateway.proxy.Destination;
import io.nthpool.model.settings.PoolSettings;
import io.nthpool.model.settings.UpstreamUrl;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that a request needs of its pool's settings, worked out once for each edit. */
public record Target(
        PoolSettings settings,
        UpstreamUrl url,
        AsciiString authority,
        List<Map.Entry<AsciiString, AsciiString>> heldHeaders,
        Destination destination,
        Policy policy,
        @Nullable Breaker breaker) {

    /** @param kept a breaker to go on with, if there is one whose settings and upstream are unchanged */
    static Target of(PoolSettings settings, UpstreamUrl url, Destination destination, @Nullable Breaker kept) {
        var held = settings.upstream().headers().entrySet().stream()
                .map(header -> Map.entry(AsciiString.of(header.getKey()), AsciiString.of(header.getValue())))
                .toList();
        return new Target(
                settings,
                url,
                AsciiString.of(url.origin().authority()),
                held,
                destination,
                new Policy(
                        settings.concurrency(), settings.rpm(), settings.tpm().max()),
                kept == null && settings.breaker().enabled() ? new Breaker(settings.breaker()) : kept);
    }

    /** Leaves out the secrets. */
    @Override
    public String toString() {
        return url.toString();
    }
}
