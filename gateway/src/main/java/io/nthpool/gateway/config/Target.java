package io.nthpool.gateway.config;

import io.netty.util.AsciiString;
import io.nthpool.gateway.admission.Policy;
import io.nthpool.gateway.proxy.Destination;
import io.nthpool.model.settings.PoolSettings;
import io.nthpool.model.settings.UpstreamUrl;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that a request needs of its pool's settings, worked out once for each edit.
 *
 * @param settings cut to the tenant's plan
 */
public record Target(
        PoolSettings settings,
        UpstreamUrl url,
        AsciiString authority,
        List<Map.Entry<AsciiString, AsciiString>> heldHeaders,
        Destination destination,
        Policy policy,
        @Nullable Breaker breaker) {

    /** @param before what it replaces, if its connections and its breaker may be kept where the settings allow */
    static Target of(PoolSettings settings, LiveTenant tenant, Destinations destinations, @Nullable Target before) {
        PoolSettings.Upstream upstream = settings.upstream();
        UpstreamUrl url = UpstreamUrl.parse(upstream.url());
        Target same = before != null
                        && before.url.origin().equals(url.origin())
                        && Objects.equals(before.settings.upstream().tls(), upstream.tls())
                ? before
                : null;
        Breaker kept = same != null && same.settings.breaker().equals(settings.breaker()) ? same.breaker : null;
        return new Target(
                settings,
                url,
                AsciiString.of(url.origin().authority()),
                upstream.headers().entrySet().stream()
                        .map(header -> Map.entry(AsciiString.of(header.getKey()), AsciiString.of(header.getValue())))
                        .toList(),
                same != null ? same.destination : destinations.to(url.origin(), upstream.tls(), tenant),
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
