package io.nthpool.gateway.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that changes config, membership and ownership. Requests never wait for it. */
final class ClusterThread implements Executor, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ClusterThread.class);

    private final ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory("nthpool-cluster", true), new ThreadPoolExecutor.DiscardPolicy());

    /** The monotonic clock of leases. */
    static long millis() {
        return Math.floorDiv(System.nanoTime(), 1_000_000L);
    }

    @Override
    public void execute(Runnable task) {
        executor.execute(logged(task));
    }

    void after(long millis, Runnable task) {
        executor.schedule(logged(task), millis, MILLISECONDS);
    }

    void every(long millis, Runnable task) {
        executor.scheduleWithFixedDelay(logged(task), 0, millis, MILLISECONDS);
    }

    /** Hands a future's result, or its failure, to this thread. */
    <T> void when(CompletableFuture<T> future, Consumer<T> onSuccess, Consumer<Throwable> onFailure) {
        future.whenComplete((result, failure) -> execute(() -> {
            if (failure == null) {
                onSuccess.accept(result);
            } else {
                onFailure.accept(
                        failure instanceof CompletionException && failure.getCause() != null
                                ? failure.getCause()
                                : failure);
            }
        }));
    }

    <T> CompletableFuture<T> call(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, executor);
    }

    @Override
    public void close() {
        executor.shutdownNow();
    }

    private static Runnable logged(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                log.error("A cluster task failed", e);
            }
        };
    }
}
