package io.nthpool.gateway.filter;

import io.micrometer.core.instrument.MeterRegistry;
import io.nthpool.gateway.admission.Claim;
import io.nthpool.gateway.admission.Refusal;
import io.nthpool.gateway.cluster.Cluster;
import io.nthpool.gateway.config.Catalog;
import io.nthpool.gateway.job.JobRun;
import io.nthpool.gateway.job.Jobs;
import io.nthpool.gateway.listener.Call;
import io.nthpool.gateway.metrics.AccessLog;
import io.nthpool.gateway.net.Transport;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.handler.FilteringWebHandler;
import org.springframework.cloud.gateway.route.Route;
import reactor.core.publisher.Mono;

/**
 * The three ways into a gateway, each a Spring Cloud Gateway filter chain on the one route. Calls go straight to the
 * chain: no dispatcher, no route matching and none of the stock filters, which would rebuild the URL.
 */
public final class FilterChains {
    private static final Route ROUTE = Route.async()
            .id("pools")
            .uri("nthpool://pools")
            .predicate(exchange -> true)
            .build();

    /** After this a waiting job is let go, and pulled again. */
    private static final long JOB_WAIT_NANOS = Duration.ofDays(1).toNanos();

    private final FilteringWebHandler callers;
    private final FilteringWebHandler peers;
    private final FilteringWebHandler storedJobs;
    private final Jobs jobs;
    private final Consumer<Passage> onCallerEnd;
    private final AtomicInteger peerCalls = new AtomicInteger();
    private volatile boolean draining;

    public FilterChains(
            Catalog catalog,
            Cluster cluster,
            Transport transport,
            String domain,
            MeterRegistry registry,
            @Nullable AccessLog accessLog) {
        this.jobs = new Jobs(catalog, cluster, transport.loops(), this::fromStore);
        Errands errands = new Errands(cluster.control());
        List<GlobalFilter> rest = List.of(
                new OwnerFilter(cluster, catalog),
                new SignatureFilter(),
                new ReservedPathFilter(new JobEndpoints(errands, jobs), new LockEndpoints(errands, cluster.control())),
                new QuotaFilter(),
                new AsyncFilter(jobs, cluster.control()),
                new CacheFilter(),
                new TokenFilter(),
                new AdmissionFilter(),
                new ForwardFilter());
        this.callers = new Chain(new IdentifyFilter(catalog, domain), rest);
        this.peers = new Chain(new PeerFilter(catalog, cluster), rest);
        this.storedJobs = new Chain(
                new CacheFilter(),
                List.of(new TokenFilter(), new AdmissionFilter(), new JobStartFilter(), new ForwardFilter()));
        this.onCallerEnd = new Outcomes(registry, accessLog)::record;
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

    /** From now on callers are asked to take their next request elsewhere, and no job starts. */
    public void drain() {
        draining = true;
        jobs.drain();
    }

    /** Whether a peer waits for an answer, or a job's end is not yet committed. */
    public boolean hasUnfinishedWork() {
        return peerCalls.get() > 0 || !jobs.isIdle();
    }

    /** A job never makes the hop: if the pool moves, its new owner pulls it again. */
    private void fromStore(JobRun job) {
        Passage passage = new Passage(
                job.call(),
                ROUTE,
                ended ->
                        job.ended(ended.outcome, ended.refusal(), ended.sending != null && ended.sending.attempts > 0));
        passage.job = job;
        passage.ticket = new Ticket(
                job.key(),
                Claim.Rank.JOB,
                job.call().arrivedAt(),
                JOB_WAIT_NANOS,
                job.protocol(),
                Ticket.FROM_CALLER,
                new Asks(job.declaredTokens(), 0, null, null, false, null));
        passage.turn = passage.pool().gate().turn();
        passage.reroute = () -> Mono.fromRunnable(job::abandon);

        run(storedJobs, passage);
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
