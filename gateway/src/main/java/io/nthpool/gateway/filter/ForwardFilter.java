package io.nthpool.gateway.filter;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.util.AsciiString;
import io.nthpool.gateway.config.Breaker;
import io.nthpool.gateway.config.LivePool;
import io.nthpool.gateway.config.Target;
import io.nthpool.gateway.listener.RequestBody;
import io.nthpool.gateway.proxy.Exchange;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Last: sends the request to the upstream. Completes only when nothing of it is open there, which frees the slot. */
final class ForwardFilter implements GlobalFilter {
    private static final AsciiString HOST = AsciiString.cached("Host");
    private static final AsciiString VIA = AsciiString.cached("Via");
    private static final Map<String, AsciiString> VIA_BY_PROTOCOL = Stream.of("1.0", "1.1", "2")
            .collect(Collectors.toUnmodifiableMap(
                    protocol -> protocol, protocol -> AsciiString.of(protocol + " nthpool")));

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Passage passage = Passage.of(exchange);
        LivePool pool = passage.pool();
        Breaker breaker = pool.target().breaker();
        if (breaker != null && !breaker.tryPermit()) {
            return passage.turnAway(breaker.refusal());
        }
        if (passage.sending == null) {
            passage.sending = prepare(passage, pool);
        } else {
            passage.sending.throttled = null;
            pool.counts().retried();
        }
        Passage.Sending sending = passage.sending;
        Exchange.Terms terms =
                new Exchange.Terms(sending.startedAt, sending.target.requestTimeoutNanos(), sending.target.onAbandon());
        return Mono.create(sink -> new Exchange(
                        passage.call(), sending.target.destination(), terms, new Attempt(passage, breaker, sink))
                .start());
    }

    /** Makes the caller's request into the upstream's, once for all of its attempts. */
    private static Passage.Sending prepare(Passage passage, LivePool pool) {
        Target target = pool.target();
        HttpRequest request = passage.call().request();
        request.setUri(target.url().resolve(request.uri()));
        HttpHeaders headers = request.headers();
        headers.set(HOST, target.destination().authority());
        target.heldHeaders().forEach(held -> headers.set(held.getKey(), held.getValue()));
        headers.add(VIA, VIA_BY_PROTOCOL.get(passage.ticket().protocol()));
        if (target.retries() && HttpUtil.getContentLength(request, 0L) <= RequestBody.MAX_HELD) {
            passage.call().body().keepForReplay(pool.tenant().memory());
        }
        return new Passage.Sending(target, requireNonNull(passage.slot).grantedAt());
    }
}
