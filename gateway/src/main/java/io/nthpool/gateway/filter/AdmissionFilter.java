package io.nthpool.gateway.filter;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.nthpool.gateway.admission.Admission;
import io.nthpool.gateway.admission.Claim;
import io.nthpool.gateway.admission.Decision;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.admission.Refusal;
import io.nthpool.gateway.admission.Slot;
import io.nthpool.gateway.admission.Waiter;
import io.nthpool.gateway.config.Breaker;
import io.nthpool.gateway.listener.Call;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** Gets the request a slot, at once or from the queue, and frees it when the rest of the chain has finished. */
final class AdmissionFilter implements GlobalFilter {
    private static final Refusal NO_MEMORY =
            Outcome.QUEUE_FULL.because("The memory for the bodies of waiting requests is used up", 1);

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Passage passage = Passage.of(exchange);
        Ticket ticket = passage.ticket();
        Breaker breaker = ticket.key().pool().target().breaker();
        if (breaker != null && breaker.isOpen()) {
            return passage.turnAway(breaker.refusal());
        }
        passage.readmit = () -> filter(exchange, chain);
        Wait wait = new Wait(passage);

        Admission admission = ticket.key().pool().gate().enter(claim(passage), wait);
        if (admission instanceof Waiter waiter) {
            return Mono.<Decision>create(sink -> wait.begin(waiter, sink))
                    .flatMap(decision -> proceed(passage, decision, chain));
        }
        return proceed(passage, (Decision) admission, chain);
    }

    /** A retry may wait for what is left of the request timeout. */
    private static Claim claim(Passage passage) {
        Ticket ticket = passage.ticket();
        Passage.Sending retry = passage.sending;
        long tokens = passage.tokens == null ? 0 : passage.tokens.total();
        return retry == null
                ? new Claim(
                        ticket.key().lane(),
                        ticket.priority(),
                        ticket.arrivedAt(),
                        ticket.budgetNanos(),
                        passage.turn,
                        tokens,
                        false)
                : new Claim(
                        ticket.key().lane(),
                        ticket.priority(),
                        retry.startedAt,
                        retry.deadline() - retry.startedAt,
                        passage.turn,
                        tokens,
                        true);
    }

    private static Mono<Void> proceed(Passage passage, Decision decision, GatewayFilterChain chain) {
        if (decision instanceof Slot slot) {
            passage.slot = slot;
            if (passage.sending == null) {
                long waited = slot.grantedAt() - passage.ticket().arrivedAt();
                passage.queueMillis = NANOSECONDS.toMillis(waited);
                passage.ticket().key().pool().meters().admitted(waited);
            }
            return chain.filter(passage).doFinally(signal -> slot.release());
        }
        if (decision instanceof Refusal refusal) {
            return passage.turnAway(refusal);
        }
        return passage.sending == null ? passage.reroute.get() : passage.giveUpRetry();
    }

    /** Brings the gate's decision to the request's event loop, and the caller's leaving to the gate. */
    private static final class Wait implements Consumer<Decision> {
        private final Passage passage;
        private @Nullable MonoSink<Decision> sink;

        Wait(Passage passage) {
            this.passage = passage;
        }

        void begin(Waiter waiter, MonoSink<Decision> sink) {
            this.sink = sink;
            Call call = passage.call();
            call.hold(() -> {
                if (waiter.cancel()) {
                    sink.success();
                }
            });
            if (!call.body().readAhead(passage.ticket().key().pool().tenant().readAhead()) && waiter.cancel()) {
                sink.success(NO_MEMORY);
            }
        }

        /** Always queued, even on the same loop: then it runs after {@link #begin}, and grants never nest. */
        @Override
        public void accept(Decision decision) {
            passage.call().loop().execute(() -> {
                if (!passage.call().isEnded()) {
                    requireNonNull(sink).success(decision);
                    return;
                }
                if (decision instanceof Slot slot) {
                    slot.release();
                }
                requireNonNull(sink).success();
            });
        }
    }
}
