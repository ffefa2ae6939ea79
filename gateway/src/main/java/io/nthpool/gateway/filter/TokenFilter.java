package io.nthpool.gateway.filter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.handler.codec.http.HttpUtil;
import io.nthpool.gateway.config.LivePool;
import io.nthpool.gateway.listener.Call;
import io.nthpool.gateway.quota.TokenEstimate;
import java.util.concurrent.Future;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** In a pool that limits tokens, estimates a request's before it queues. That needs the body, so it is read first. */
final class TokenFilter implements GlobalFilter {
    /** A slower upload is judged by its length and by the part that has come. */
    private static final long PATIENCE_MILLIS = 2000;

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Passage passage = Passage.of(exchange);
        Ticket ticket = passage.ticket();
        LivePool pool = ticket.key().pool();
        if (passage.tokens != null || !pool.gate().countsTokens()) {
            return chain.filter(exchange);
        }
        if (ticket.declaredTokens() != Ticket.UNDECLARED) {
            passage.tokens = TokenEstimate.declared(ticket.declaredTokens());
            return chain.filter(exchange);
        }
        Call call = passage.call();
        return Mono.<Boolean>create(sink -> {
                    Future<?> timer = call.body().isComplete()
                            ? null
                            : call.loop().schedule(() -> sink.success(true), PATIENCE_MILLIS, MILLISECONDS);
                    sink.onDispose(() -> {
                        if (timer != null) {
                            timer.cancel(false);
                        }
                    });
                    call.hold(sink::success);
                    call.inviteBody();
                    call.body().gather(pool.tenant().readAhead(), () -> sink.success(true));
                })
                .flatMap(gathered -> {
                    long length = HttpUtil.getContentLength(
                            call.request(), call.body().bytesReceived());
                    passage.tokens = TokenEstimate.of(length, call.body().peek());
                    return chain.filter(exchange);
                });
    }
}
