package io.nthpool.standalone.demo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Makes calls until it is closed. However slow the answers are, each kind of call has only a few open. */
final class Callers implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(100);

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    /** Keeps about this many calls open. */
    void keep(Wave level, Supplier<CompletableFuture<?>> call) {
        every(TICK, level, call);
    }

    /** Brings the open calls up to this many, now and after each pause. */
    void every(Duration pause, Wave level, Supplier<CompletableFuture<?>> call) {
        AtomicInteger open = new AtomicInteger();
        Runnable topUp = () -> {
            for (int missing = level.now() - open.get(); missing > 0; missing--) {
                open.incrementAndGet();
                call.get().whenComplete((answer, failure) -> open.decrementAndGet());
            }
        };
        timer.scheduleWithFixedDelay(topUp, 0, pause.toMillis(), MILLISECONDS);
    }

    /** Calls that are open run to their end. */
    @Override
    public void close() throws InterruptedException {
        timer.shutdownNow();
        timer.awaitTermination(5, SECONDS);
    }
}
