package io.nthpool.gateway.filter;

import io.netty.handler.codec.http.HttpUtil;
import io.nthpool.gateway.listener.Call;
import io.nthpool.gateway.listener.RequestBody;
import io.nthpool.gateway.quota.TokenEstimate;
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
        if (passage.tokens != null || !passage.pool().gate().countsTokens()) {
            return chain.filter(exchange);
        }
        Long declared = passage.ticket().asks().tokens();
        if (declared != null) {
            passage.tokens = TokenEstimate.declared(declared);
            return chain.filter(exchange);
        }
        Call call = passage.call();
        return WholeBody.gather(passage, RequestBody.MAX_HELD, PATIENCE_MILLIS).flatMap(inTime -> {
            long length = HttpUtil.getContentLength(call.request(), call.body().bytesReceived());
            passage.tokens = TokenEstimate.of(length, call.body().peek());
            return chain.filter(exchange);
        });
    }
}
