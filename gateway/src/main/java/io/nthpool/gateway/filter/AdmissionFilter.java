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
        Wait wait = new Wait(passage);
        Claim claim = new Claim(
                ticket.key().lane(), ticket.priority(), ticket.arrivedAt(), ticket.budgetNanos(), passage.turn);
        Admission admission = ticket.key().pool().gate().enter(claim, wait);
        if (admission instanceof Waiter waiter) {
            return Mono.<Decision>create(sink -> wait.begin(waiter, sink))
                    .flatMap(decision -> proceed(passage, decision, chain));
        }
        return proceed(passage, (Decision) admission, chain);
    }

    private static Mono<Void> proceed(Passage passage, Decision decision, GatewayFilterChain chain) {
        if (decision instanceof Slot slot) {
            long waited = slot.grantedAt() - passage.ticket().arrivedAt();
            passage.slot = slot;
            passage.queueMillis = NANOSECONDS.toMillis(waited);
            passage.ticket().key().pool().meters().admitted(waited);
            return chain.filter(passage).doFinally(signal -> slot.release());
        }
        return decision instanceof Refusal refusal ? passage.refuse(refusal) : passage.reroute.get();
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
