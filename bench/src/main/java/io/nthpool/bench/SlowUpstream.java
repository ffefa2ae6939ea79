package io.nthpool.bench;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.resources.LoopResources;

/**
 * Takes a fixed time for each request, and counts how many it has open. {@code /app/upload} instead answers once it has
 * read the body, and {@code /app/events} streams ten events in a second.
 */
final class SlowUpstream implements AutoCloseable {
    private final Duration serviceTime;
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();
    private final AtomicLong busyNanos = new AtomicLong();
    private final LoopResources loop = LoopResources.create("slow-upstream", 1, true);
    private final DisposableServer server;
    private volatile long lastArrival;

    SlowUpstream(int serviceMillis) {
        this.serviceTime = Duration.ofMillis(serviceMillis);
        this.server = HttpServer.create()
                .host("127.0.0.1")
                .runOn(loop)
                .handle((request, response) -> switch (request.uri()) {
                    case "/app/upload" ->
                        request.receive()
                                .then()
                                .then(Mono.defer(() ->
                                        response.sendString(Mono.just("ok")).then()));
                    case "/app/events" ->
                        response.sse()
                                .sendString(Flux.interval(Duration.ofMillis(100))
                                        .take(10)
                                        .onBackpressureBuffer()
                                        .map(tick -> "data: " + "x".repeat(100) + "\n\n"))
                                .then();
                    default -> work(response);
                })
                .bindNow();
    }

    int port() {
        return server.port();
    }

    int peak() {
        return peak.get();
    }

    /** The sum of the times for which answered requests were open. */
    long busyNanos() {
        return busyNanos.get();
    }

    /** On the scale of {@link System#nanoTime}. */
    long lastArrival() {
        return lastArrival;
    }

    @Override
    public void close() {
        server.disposeNow();
        loop.dispose();
    }

    private Mono<Void> work(HttpServerResponse response) {
        long arrival = System.nanoTime();
        lastArrival = arrival;
        peak.accumulateAndGet(open.incrementAndGet(), Math::max);
        AtomicBoolean counted = new AtomicBoolean(true);
        Runnable done = () -> open.addAndGet(counted.getAndSet(false) ? -1 : 0);
        Mono<String> body = Mono.delay(serviceTime).doOnCancel(done).map(tick -> {
            done.run();
            busyNanos.addAndGet(System.nanoTime() - arrival);
            return "ok";
        });
        return response.sendString(body).then();
    }
}
