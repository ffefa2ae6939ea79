package io.nthpool.gateway.filter;

import static java.util.Objects.requireNonNull;

import io.nthpool.gateway.admission.Admission;
import io.nthpool.gateway.admission.Claim;
import io.nthpool.gateway.admission.Decision;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.admission.Refusal;
import io.nthpool.gateway.admission.Slot;
import io.nthpool.gateway.admission.Waiter;
import io.nthpool.gateway.listener.Call;
import io.nthpool.gateway.listener.MemoryBudget;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** Asks the gate for a slot. While it waits, it brings the caller's leaving to the gate, and the decision to the request's event loop. */
final class SlotRequest implements Consumer<Decision> {
    static final Refusal NO_MEMORY =
            Outcome.QUEUE_FULL.because("The memory for this tenant's waiting requests is used up", 1);

    private final Passage passage;
    private @Nullable MonoSink<Decision> sink;

    private SlotRequest(Passage passage) {
        this.passage = passage;
    }

    /** @param then not called if the caller leaves first; must release a slot */
    static Mono<Void> ask(Passage passage, Claim claim, Function<Decision, Mono<Void>> then) {
        SlotRequest request = new SlotRequest(passage);
        Admission admission = passage.pool().gate().enter(claim, request);
        return admission instanceof Waiter waiter
                ? Mono.<Decision>create(sink -> request.begin(waiter, sink)).flatMap(then)
                : then.apply((Decision) admission);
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

    private void begin(Waiter waiter, MonoSink<Decision> waiting) {
        sink = waiting;
        Call call = passage.call();
        call.hold(() -> {
            if (waiter.cancel()) {
                waiting.success();
            }
        });
        MemoryBudget memory = passage.tenant().memory();
        long bytes = call.headBytes();
        if (call.body().readAhead(memory) && memory.tryReserve(bytes)) {
            waiting.onDispose(() -> memory.reserve(-bytes));
        } else if (waiter.cancel()) {
            waiting.success(NO_MEMORY);
        }
    }
}
