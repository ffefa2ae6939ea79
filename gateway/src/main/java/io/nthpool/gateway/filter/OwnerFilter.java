package io.nthpool.gateway.filter;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.util.AsciiString;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.admission.Refusal;
import io.nthpool.gateway.cluster.Cluster;
import io.nthpool.gateway.cluster.PeerApi;
import io.nthpool.gateway.cluster.RemoteOwner;
import io.nthpool.gateway.config.Catalog;
import io.nthpool.gateway.config.LivePool;
import io.nthpool.gateway.exchange.Problems;
import io.nthpool.gateway.listener.Call;
import io.nthpool.gateway.proxy.Exchange;
import io.nthpool.gateway.proxy.ExchangeOwner;
import io.nthpool.gateway.proxy.HeaderRules;
import io.nthpool.model.settings.PoolSettings;
import java.time.Duration;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/**
 * Passes a request to the gateway that owns its pool. If that is this one, or there is none to reach, the request goes
 * on to the local gate, which admits it or holds it until there is.
 *
 * <p>A request that another gateway passed here is passed on only by a newer epoch than the one it came by, so it can
 * never circle.
 */
final class OwnerFilter implements GlobalFilter {
    /** Tells the gateway that the caller reached what an answer counts as. The caller never sees it. */
    static final AsciiString OUTCOME = AsciiString.cached("X-Nthpool-Outcome");

    /** The owner's own timeouts should be the ones that the caller hears of. */
    private static final long SLACK_NANOS = Duration.ofSeconds(3).toNanos();

    /** For an owner that reads the whole body, or stores something, outside both of the pool's timeouts. */
    private static final long PREPARATION_NANOS = Duration.ofSeconds(75).toNanos();

    private static final Refusal OWNER_FAILED = Outcome.UPSTREAM_FAILED.because(
            "The gateway that had this request failed; the upstream may have received it");

    private final Cluster cluster;
    private final Catalog catalog;

    OwnerFilter(Cluster cluster, Catalog catalog) {
        this.cluster = cluster;
        this.catalog = catalog;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Passage passage = Passage.of(exchange);
        Ticket ticket = passage.ticket();
        LivePool pool = ticket.key().pool();
        passage.closeFill(true);
        passage.passedOn = false;
        passage.deferral = null;
        passage.turn = pool.gate().turn();
        passage.reroute = () -> filter(exchange, chain);
        RemoteOwner owner = cluster.remoteOwner(pool);
        if (owner == null || owner.epoch() <= ticket.epoch()) {
            return chain.filter(exchange);
        }
        passage.passedOn = true;
        return Mono.<Boolean>create(sink -> new Hop(passage, owner, sink).start())
                .flatMap(unreachable -> passage.reroute.get());
    }

    /** Gives a value if the request could not be passed, and should be routed again. */
    private final class Hop implements ExchangeOwner {
        private final Passage passage;
        private final RemoteOwner owner;
        private final MonoSink<Boolean> sink;
        private boolean answered;

        Hop(Passage passage, RemoteOwner owner, MonoSink<Boolean> sink) {
            this.passage = passage;
            this.owner = owner;
            this.sink = sink;
        }

        void start() {
            Ticket ticket = passage.ticket();
            HttpHeaders headers = passage.call().request().headers();
            headers.set(PeerApi.PROOF, cluster.peerProof());
            headers.set(PeerFilter.TICKET, ticket.encode(owner.epoch(), catalog.version()));
            long timeout = passage.pool().target().requestTimeoutNanos();
            long now = System.nanoTime();
            long waitLeft = Math.max(0, ticket.arrivedAt() + ticket.budgetNanos() - now);
            boolean isPlain = ticket.asks().signature() == null
                    && passage.pool().target().asyncMode() == PoolSettings.Async.Mode.OFF
                    && !passage.call().request().uri().startsWith(ReservedPathFilter.PREFIX);
            Exchange.Terms terms = new Exchange.Terms(
                    now, waitLeft + timeout + (isPlain ? SLACK_NANOS : PREPARATION_NANOS), Exchange.Kind.HOP);
            new Exchange(passage.call(), owner.peer().destination(), terms, this).start();
        }

        @Override
        public Outcome answering(HttpResponse response) {
            answered = true;
            HttpHeaders headers = response.headers();
            HeaderRules.stripHopByHop(headers);
            headers.remove(Call.REQUEST_ID);
            String queued = headers.get(Attempt.QUEUE_MS);
            passage.queueMillis = queued == null ? null : Long.valueOf(queued);
            String code = headers.get(Problems.ERROR_HEADER, headers.get(OUTCOME, ""));
            if (passage.ticket().epoch() == Ticket.FROM_CALLER) {
                headers.remove(OUTCOME);
            }
            return code.isEmpty() ? Outcome.FORWARDED : Outcome.withCode(code);
        }

        @Override
        public void failed(Refusal refusal) {
            // Also if it took the connection: a mesh's proxy does that for a dead node, then drops every request.
            if (!answered) {
                owner.peer().markUnreachable();
            }
            if (refusal.outcome() == Outcome.UPSTREAM_UNREACHABLE) {
                HeaderRules.stripReserved(passage.call().request());
                sink.success(true);
            } else {
                passage.refuseNow(refusal.outcome() == Outcome.REQUEST_TIMEOUT ? refusal : OWNER_FAILED);
                sink.success();
            }
        }

        @Override
        public void finished() {
            if (answered || passage.call().isEnded()) {
                sink.success();
            }
        }
    }
}
