package io.nthpool.bench;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;

/** Takes 20 ms for each request, and counts how many it has open at once. */
final class SlowUpstream implements AutoCloseable {
    private static final Duration SERVICE_TIME = Duration.ofMillis(20);

    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();
    private final LoopResources loop = LoopResources.create("slow-upstream", 1, true);
    private final DisposableServer server = HttpServer.create()
            .host("127.0.0.1")
            .runOn(loop)
            .handle((request, response) -> {
                peak.accumulateAndGet(open.incrementAndGet(), Math::max);
                AtomicBoolean counted = new AtomicBoolean(true);
                Runnable done = () -> open.addAndGet(counted.getAndSet(false) ? -1 : 0);
                Mono<String> body = Mono.delay(SERVICE_TIME)
                        .doOnNext(tick -> done.run())
                        .doOnCancel(done)
                        .map(tick -> "ok");
                return response.sendString(body);
            })
            .bindNow();

    int port() {
        return server.port();
    }

    int peak() {
        return peak.get();
    }

    @Override
    public void close() {
        server.disposeNow();
        loop.dispose();
    }
}
