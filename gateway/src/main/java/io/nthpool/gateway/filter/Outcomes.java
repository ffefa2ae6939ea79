package io.nthpool.gateway.filter;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.config.LivePool;
import io.nthpool.gateway.listener.Call;
import io.nthpool.gateway.metrics.AccessLog;
import io.nthpool.gateway.metrics.PoolCounts;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Counts and logs each request when it ends. */
final class Outcomes {
    private final Map<Outcome, Counter> unmatched = new ConcurrentHashMap<>();
    private final MeterRegistry registry;
    private final @Nullable AccessLog accessLog;

    Outcomes(MeterRegistry registry, @Nullable AccessLog accessLog) {
        this.registry = registry;
        this.accessLog = accessLog;
    }

    void record(Passage passage) {
        if (passage.ticket != null && passage.outcome.isRefusal()) {
            passage.ticket.key().usage().refused();
        }
        LivePool pool = passage.addressed;
        if (pool != null) {
            pool.counts().ended(PoolCounts.Where.ARRIVED, passage.outcome);
        } else {
            unmatched.computeIfAbsent(passage.outcome, this::unmatchedCounter).increment();
        }
        if (accessLog != null) {
            Call call = passage.call();
            accessLog.write(new AccessLog.Line(
                    Instant.now(),
                    call.id().toString(),
                    pool == null ? null : pool.tenant().name(),
                    pool == null ? null : pool.name(),
                    passage.ticket == null ? null : passage.ticket.key().id(),
                    call.request().method().name(),
                    AccessLog.loggablePath(call.target()),
                    call.status(),
                    passage.outcome.code(),
                    passage.queueMillis,
                    NANOSECONDS.toMillis(System.nanoTime() - call.arrivedAt())));
        }
    }

    private Counter unmatchedCounter(Outcome outcome) {
        return Counter.builder("nthpool.unmatched.requests")
                .description("Requests refused before their pool was known")
                .tag("outcome", outcome.code())
                .register(registry);
    }
}
