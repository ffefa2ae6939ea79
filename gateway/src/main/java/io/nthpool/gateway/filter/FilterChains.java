package io.nthpool.gateway.filter;

import io.micrometer.core.instrument.MeterRegistry;
import io.nthpool.gateway.admission.Refusal;
import io.nthpool.gateway.cluster.Cluster;
import io.nthpool.gateway.config.Catalog;
import io.nthpool.gateway.listener.Call;
import io.nthpool.gateway.metrics.AccessLog;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.handler.FilteringWebHandler;
import org.springframework.cloud.gateway.route.Route;

/**
 * The two ways into a gateway, each a Spring Cloud Gateway filter chain on the one route. Calls go straight to the
 * chain: no dispatcher, no route matching and none of the stock filters, which would rebuild the URL.
 */
public final class FilterChains {
    private static final Route ROUTE = Route.async()
            .id("pools")
            .uri("nthpool://pools")
            .predicate(exchange -> true)
            .build();

    private final FilteringWebHandler callers;
    private final FilteringWebHandler peers;
    private final Outcomes outcomes;
    private final Consumer<Passage> onCallerEnd;
    private final AtomicInteger peerCalls = new AtomicInteger();
    private volatile boolean draining;

    public FilterChains(
            Catalog catalog, Cluster cluster, String domain, MeterRegistry registry, @Nullable AccessLog accessLog) {
        List<GlobalFilter> rest = List.of(
                new OwnerFilter(cluster, catalog),
                new SignatureFilter(),
                new QuotaFilter(),
                new CacheFilter(),
                new TokenFilter(),
                new AdmissionFilter(),
                new ForwardFilter());
        this.callers = new Chain(new IdentifyFilter(catalog, domain), rest);
        this.peers = new Chain(new PeerFilter(catalog, cluster), rest);
        this.outcomes = new Outcomes(registry, accessLog);
        this.onCallerEnd = outcomes::record;
    }

    public void fromCaller(Call call) {
        if (draining) {
            call.closeConnectionAfterAnswer();
        }
        run(callers, new Passage(call, ROUTE, onCallerEnd));
    }

    /** A request is counted and logged by the gateway that its caller reached, so not here. */
    public void fromPeer(Call call) {
        peerCalls.incrementAndGet();
        run(peers, new Passage(call, ROUTE, ended -> peerCalls.decrementAndGet()));
    }

    /** From now on callers are asked to take their next request elsewhere. */
    public void drain() {
        draining = true;
    }

    public boolean hasPeerCalls() {
        return peerCalls.get() > 0;
    }

    private static void run(FilteringWebHandler chain, Passage passage) {
        passage.call().observe(passage);
        Refusal defect = passage.call().defect();
        passage.run(defect == null ? chain.handle(passage) : passage.refuse(defect));
    }

    /** Keeps the filters in the order given, and spares each request the hashing of its route. */
    private static final class Chain extends FilteringWebHandler {
        private final List<GatewayFilter> filters;

        Chain(GlobalFilter first, List<GlobalFilter> rest) {
            super(Stream.concat(Stream.of(first), rest.stream()).toList(), false);
            this.filters = getAllFilters(ROUTE);
        }

        @Override
        protected List<GatewayFilter> getCombinedFilters(Route route) {
            return filters;
        }
    }
}
