package io.nthpool.gateway.filter;

import static java.util.Objects.requireNonNull;

import io.nthpool.gateway.job.JobRun;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** For a job that has its slot: lets it go to the upstream only once it is committed as running. */
final class JobStartFilter implements GlobalFilter {
    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Passage passage = Passage.of(exchange);
        JobRun job = requireNonNull(passage.job);
        if (passage.sending != null) {
            return chain.filter(exchange);
        }
        passage.call().hold(null);
        return Mono.fromFuture(job.start(), true).flatMap(started -> {
            if (started && !passage.call().isEnded()) {
                return chain.filter(exchange);
            }
            job.abandon();
            return Mono.empty();
        });
    }
}
