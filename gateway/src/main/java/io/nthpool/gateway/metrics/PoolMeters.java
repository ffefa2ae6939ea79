package io.nthpool.gateway.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.nthpool.gateway.admission.Gate;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.admission.Readings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One pool's meters, held by reference so that no request looks one up. Timers and counters are made at first use,
 * since most of a large node's pools are served elsewhere and most outcomes never happen.
 */
public final class PoolMeters {
    private static final Duration[] BUCKETS = LongStream.of(
                    1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final Tags tags;
    private final List<Meter> registered = new ArrayList<>();
    private final Map<Outcome, Counter> outcomes = new ConcurrentHashMap<>(2);
    private volatile @Nullable Timers timers;
    private final Map<String, Counter> counters = new ConcurrentHashMap<>(2);
    private boolean showsReadings;
    private boolean showsLocks;
    private boolean removed;

    private record Timers(Timer queueWait, Timer upstreamLatency) {}

    public PoolMeters(MeterRegistry registry, String tenant, String pool, Gate gate) {
        this.registry = registry;
        this.tags = Tags.of("tenant", tenant, "pool", pool);
        gauge("nthpool.in.flight", "Requests that this node has open to the upstream", gate, Gate.Load::running);
        gauge("nthpool.queue.depth", "Requests waiting on this node", gate, Gate.Load::waiting);
        gauge(
                "nthpool.limit",
                "The limit in force on the pool's owner, 0 on other nodes",
                gate,
                load -> load.owned() ? load.limit() : 0);
    }

    public void admitted(long waitedNanos) {
        timers().queueWait().record(waitedNanos, NANOSECONDS);
    }

    public void answered(long latencyNanos) {
        timers().upstreamLatency().record(latencyNanos, NANOSECONDS);
    }

    public void ended(Outcome outcome) {
        Counter counter = outcomes.get(outcome);
        if (counter == null) {
            counter = keep(Counter.builder("nthpool.requests")
                    .description("Requests that callers sent to this node, by how they ended")
                    .tags(tags.and("outcome", outcome.code()))
                    .register(registry));
            outcomes.put(outcome, counter);
        }
        counter.increment();
    }

    public void throttled() {
        count("nthpool.throttles", "Answers of 429 from the upstream", 1);
    }

    public void retried() {
        count("nthpool.retries", "Sends that repeated a throttled request", 1);
    }

    public void usedTokens(long tokens) {
        count("nthpool.tokens", "LLM tokens, as settled", tokens);
    }

    /** Adds the gauge of a pool that has had locks. */
    public synchronized void showLocks(IntSupplier held) {
        if (!showsLocks) {
            showsLocks = true;
            keep(Gauge.builder("nthpool.locks.held", held::getAsInt)
                    .description("Locks that hold a slot on this node")
                    .tags(tags)
                    .register(registry));
        }
    }

    /** Adds the gauges that explain a limit which moves. They have values on the pool's owner only. */
    public synchronized void showReadings(Gate gate, BooleanSupplier circuitOpen) {
        if (showsReadings) {
            return;
        }
        showsReadings = true;
        reading(
                "nthpool.rpm.limit",
                "Requests a minute in force",
                gate,
                readings -> readings.rpm() == null ? Double.NaN : readings.rpm());
        reading(
                "nthpool.gradient",
                "Baseline latency over sample latency",
                gate,
                readings -> readings.latencies().gradient());
        reading(
                "nthpool.baseline.latency.seconds",
                "The unloaded latency",
                gate,
                readings -> readings.latencies().baselineSeconds());
        reading(
                "nthpool.sample.latency.seconds",
                "The latency of the last window",
                gate,
                readings -> readings.latencies().sampleSeconds());
        reading(
                "nthpool.circuit.open",
                "1 while the breaker is open",
                gate,
                readings -> circuitOpen.getAsBoolean() ? 1 : 0);
        keep(FunctionCounter.builder(
                        "nthpool.limit.floor.seconds",
                        gate,
                        measured -> measured.readings().secondsAtFloor())
                .description("Time that a learned limit has spent at concurrency.min")
                .tags(tags)
                .register(registry));
    }

    public synchronized void remove() {
        removed = true;
        registered.forEach(registry::remove);
    }

    private void count(String name, String description, long amount) {
        counters.computeIfAbsent(
                        name,
                        unused -> keep(Counter.builder(name)
                                .description(description)
                                .tags(tags)
                                .register(registry)))
                .increment((double) amount);
    }

    private void reading(String name, String description, Gate gate, ToDoubleFunction<Readings> value) {
        keep(Gauge.builder(
                        name,
                        gate,
                        measured -> measured.load().owned() ? value.applyAsDouble(measured.readings()) : Double.NaN)
                .description(description)
                .tags(tags)
                .register(registry));
    }

    private Timers timers() {
        Timers made = timers;
        if (made == null) {
            made = new Timers(
                    timer("nthpool.queue.wait", "From arrival to admission"),
                    timer("nthpool.upstream.latency", "From admission to the head of the upstream's answer"));
            timers = made;
        }
        return made;
    }

    private Timer timer(String name, String description) {
        return keep(Timer.builder(name)
                .description(description)
                .tags(tags)
                .serviceLevelObjectives(BUCKETS)
                .register(registry));
    }

    private void gauge(String name, String description, Gate gate, ToIntFunction<Gate.Load> value) {
        keep(Gauge.builder(name, gate, measured -> value.applyAsInt(measured.load()))
                .description(description)
                .tags(tags)
                .register(registry));
    }

    private synchronized <M extends Meter> M keep(M meter) {
        if (removed) {
            registry.remove(meter);
        } else {
            registered.add(meter);
        }
        return meter;
    }
}
