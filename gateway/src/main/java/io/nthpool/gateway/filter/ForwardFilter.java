package io.nthpool.gateway.filter;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.util.AsciiString;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.admission.Refusal;
import io.nthpool.gateway.config.LivePool;
import io.nthpool.gateway.config.Target;
import io.nthpool.gateway.metrics.PoolMeters;
import io.nthpool.gateway.proxy.Exchange;
import io.nthpool.gateway.proxy.HeaderRules;
import io.nthpool.model.settings.PoolSettings;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** Last: sends the request to the upstream. Completes only when nothing of it is open there, which frees the slot. */
final class ForwardFilter implements GlobalFilter {
    static final AsciiString QUEUE_MS = AsciiString.cached("X-Nthpool-Queue-Ms");

    private static final AsciiString ATTEMPTS = AsciiString.cached("X-Nthpool-Attempts");
    private static final AsciiString HOST = AsciiString.cached("Host");
    private static final AsciiString VIA = AsciiString.cached("Via");
    private static final Map<String, AsciiString> VIA_BY_PROTOCOL = Stream.of("1.0", "1.1", "2")
            .collect(Collectors.toUnmodifiableMap(
                    protocol -> protocol, protocol -> AsciiString.of(protocol + " nthpool")));

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        return Mono.create(sink -> forward(Passage.of(exchange), sink));
    }

    private static void forward(Passage passage, MonoSink<Void> sink) {
        LivePool pool = passage.ticket().key().pool();
        Target target = pool.target();
        HttpRequest request = passage.call().request();
        request.setUri(target.url().resolve(request.uri()));
        HttpHeaders headers = request.headers();
        headers.set(HOST, target.authority());
        target.heldHeaders().forEach(held -> headers.set(held.getKey(), held.getValue()));
        headers.add(VIA, VIA_BY_PROTOCOL.get(passage.ticket().protocol()));

        PoolSettings settings = target.settings();
        long admittedAt = requireNonNull(passage.slot).grantedAt();
        Exchange.Kind kind = settings.concurrency().onAbandon() == PoolSettings.OnAbandon.HOLD
                ? Exchange.Kind.HOLD
                : Exchange.Kind.ABORT;
        Exchange.Terms terms = new Exchange.Terms(admittedAt, MILLISECONDS.toNanos(settings.requestTimeoutMs()), kind);
        new Exchange(passage.call(), target.destination(), terms, new Relay(passage, pool.meters(), admittedAt, sink))
                .start();
    }

    private record Relay(Passage passage, PoolMeters meters, long admittedAt, MonoSink<Void> sink)
            implements Exchange.Owner {
        @Override
        public Outcome answering(HttpResponse response, int attempts) {
            meters.answered(System.nanoTime() - admittedAt);
            HttpHeaders headers = response.headers();
            HeaderRules.stripReserved(headers);
            headers.add(QUEUE_MS, String.valueOf(passage.queueMillis));
            headers.add(ATTEMPTS, Integer.toString(attempts));
            return Outcome.FORWARDED;
        }

        @Override
        public void failed(Refusal refusal) {
            passage.refuseNow(refusal);
        }

        @Override
        public void finished() {
            sink.success();
        }
    }
}
