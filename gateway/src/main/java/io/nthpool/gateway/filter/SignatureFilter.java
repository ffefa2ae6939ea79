package io.nthpool.gateway.filter;

import io.netty.handler.codec.http.HttpRequest;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.admission.Refusal;
import io.nthpool.gateway.cache.CacheRules;
import io.nthpool.gateway.signature.RequestSignature;
import java.time.Instant;
import java.util.function.Supplier;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Lets a signed request on only if its signature is recent, right and not known to have been used. */
final class SignatureFilter implements GlobalFilter {
    static final Refusal MISSING = Outcome.INVALID_SIGNATURE.because("This key requires X-Nthpool-Signature");

    private static final Refusal LATE =
            Outcome.INVALID_SIGNATURE.because("The signature's time is more than 5 minutes off");
    private static final Refusal WRONG =
            Outcome.INVALID_SIGNATURE.because("The signature does not match the time, method, path, query and body");
    private static final Refusal REPLAYED = Outcome.INVALID_SIGNATURE.because(
            "The signature has been used, or is from before the pool's gateway was lost; sign the request again");

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Passage passage = Passage.of(exchange);
        Ticket ticket = passage.ticket();
        RequestSignature signature = ticket.asks().signature();
        if (signature == null) {
            return chain.filter(exchange);
        }
        long arrival =
                Instant.now().minusNanos(System.nanoTime() - ticket.arrivedAt()).getEpochSecond();
        if (Math.abs(arrival - signature.seconds()) > RequestSignature.MAX_SKEW_SECONDS) {
            return passage.refuse(LATE);
        }
        HttpRequest request = passage.call().request();
        return WholeBody.read(
                passage,
                () -> !signature.signs(
                                request.method().name(),
                                request.uri(),
                                passage.call().body().peek(),
                                ticket.key().signingSecret())
                        ? passage.refuse(WRONG)
                        : isSpendable(passage) && passage.pool().signatures().isReplay(signature)
                                ? passage.refuse(REPLAYED)
                                : chain.filter(exchange),
                passage::refuse);
    }

    /**
     * Uses up an unsafe request's signature. That comes only as the request is acted on, so that one which was refused or
     * moved to another owner can still use it.
     */
    static Mono<Void> spend(Passage passage, Supplier<Mono<Void>> then, Supplier<Mono<Void>> ifNotInCharge) {
        RequestSignature signature = passage.ticket().asks().signature();
        if (signature == null || !isSpendable(passage)) {
            return then.get();
        }
        return switch (passage.pool().signatures().spend(signature)) {
            case FIRST -> {
                passage.signatureSpent = true;
                yield then.get();
            }
            case REPLAY -> passage.refuse(REPLAYED);
            case NOT_HERE -> ifNotInCharge.get();
        };
    }

    private static boolean isSpendable(Passage passage) {
        return !passage.signatureSpent
                && !CacheRules.isSafe(passage.call().request().method());
    }
}
