package io.nthpool.gateway.filter;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.nthpool.gateway.admission.Claim;
import io.nthpool.gateway.admission.Decision;
import io.nthpool.gateway.admission.Refusal;
import io.nthpool.gateway.admission.Slot;
import io.nthpool.gateway.config.Breaker;
import io.nthpool.gateway.config.LiveTenant;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Gets the request a slot, at once or from the queue, and frees it when the rest of the chain has finished. */
final class AdmissionFilter implements GlobalFilter {
    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Passage passage = Passage.of(exchange);
        Breaker breaker = passage.pool().target().breaker();
        if (breaker != null && breaker.isOpen()) {
            return passage.turnAway(breaker.refusal());
        }
        passage.readmit = () -> filter(exchange, chain);
        return SlotRequest.ask(passage, claim(passage), decision -> proceed(passage, decision, chain));
    }

    /** A retry may wait for what is left of the request timeout. */
    private static Claim claim(Passage passage) {
        Ticket ticket = passage.ticket();
        Passage.Sending retry = passage.sending;
        long tokens = passage.tokens == null ? 0 : passage.tokens.total();
        return retry == null
                ? new Claim(
                        ticket.key().lane(),
                        ticket.rank(),
                        ticket.arrivedAt(),
                        passage.deferral != null && passage.deferral.atOnce ? 0 : ticket.budgetNanos(),
                        passage.turn,
                        tokens)
                : new Claim(
                        ticket.key().lane(),
                        Claim.Rank.RETRY,
                        retry.startedAt,
                        retry.deadline() - retry.startedAt,
                        passage.turn,
                        tokens);
    }

    private static Mono<Void> proceed(Passage passage, Decision decision, GatewayFilterChain chain) {
        if (decision instanceof Slot slot) {
            passage.slot = slot;
            passage.deferral = null;
            Mono<Void> rest = passage.sending == null ? admitted(passage, slot, chain) : chain.filter(passage);
            return rest.doFinally(signal -> slot.release());
        }
        if (decision instanceof Refusal refusal) {
            return passage.deferral != null && passage.deferral.takes(refusal)
                    ? passage.deferral.defer(passage, refusal)
                    : passage.turnAway(refusal);
        }
        return passage.sending == null ? passage.reroute.get() : passage.giveUpRetry();
    }

    /** What happens once for a request, however often it is sent. */
    private static Mono<Void> admitted(Passage passage, Slot slot, GatewayFilterChain chain) {
        return SignatureFilter.spend(
                passage,
                () -> {
                    LiveTenant tenant = passage.tenant();
                    passage.onQuota = tenant.requests().tryTake(tenant.plan().monthlyRequests());
                    if (!passage.onQuota) {
                        return passage.refuse(QuotaFilter.usedUp());
                    }
                    long waited = slot.grantedAt() - passage.ticket().arrivedAt();
                    passage.queueMillis = NANOSECONDS.toMillis(waited);
                    if (passage.job == null) {
                        passage.pool().counts().admitted(waited);
                    }
                    return chain.filter(passage);
                },
                () -> {
                    slot.release();
                    return passage.reroute.get();
                });
    }
}
