package io.nthpool.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.nthpool.model.startup.StartupException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** A slow server on loopback to try Nthpool against. Each answer says how many requests it was working on at once. */
final class SampleUpstream implements AutoCloseable {
    private static final int BACKLOG = 1024;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final HttpServer server;
    private final long delayMillis;
    // Used on the timer's thread only.
    private int working;
    private int peak;

    SampleUpstream(int port, long delayMillis) {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        this.delayMillis = delayMillis;
        try {
            this.server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), BACKLOG);
        } catch (IOException e) {
            throw new StartupException("cannot listen on port " + port + " (--port): " + e.getMessage(), e);
        }
        server.setExecutor(timer);
        server.createContext("/", this::begin);
        server.start();
    }

    @Override
    public void close() {
        server.stop(0);
        timer.shutdownNow();
    }

    private void begin(HttpExchange exchange) {
        peak = Math.max(peak, ++working);
        timer.schedule(() -> finish(exchange), delayMillis, MILLISECONDS);
    }

    private void finish(HttpExchange exchange) {
        byte[] body =
                "{\"working\": %d, \"peak\": %d}\n".formatted(working--, peak).getBytes(UTF_8);
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        } catch (IOException callerLeft) {
            // There is nobody to tell.
        }
    }
}
