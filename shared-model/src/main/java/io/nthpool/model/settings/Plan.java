package io.nthpool.model.settings;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import org.jspecify.annotations.Nullable;

/** What a tenant may use. A null cap is no cap. */
public record Plan(
        @Min(0) @Max(PoolSettings.MAX_COUNT) @Nullable Integer maxPools,
        @Min(1) @Max(PoolSettings.MAX_COUNT) @Nullable Integer maxConcurrency,
        @Min(0) @Max(PoolSettings.MAX_COUNT) @Nullable Integer maxQueueDepth,
        @Min(0) @Max(PoolSettings.MAX_MILLIS) @Nullable Integer maxQueueTimeoutMs,
        @Min(1) @Max(PoolSettings.MAX_MILLIS) @Nullable Integer maxRequestTimeoutMs,
        @Min(1) @Max(PoolSettings.MAX_RATE) @Nullable Integer maxRpm,
        @Min(0) @Max(PoolSettings.MAX_RATE) @Nullable Integer maxPendingJobs,
        @Min(0) @Max(1_000_000_000_000_000L) @Nullable Long monthlyRequests) {

    public static final Plan UNLIMITED = new Plan(null, null, null, null, null, null, null, null);

    /** The settings in force, for a pool whose stored ones may be from a larger plan. */
    public PoolSettings cut(PoolSettings stored) {
        PoolSettings.Queue queue = stored.queue();
        return stored.withLimits(
                stored.concurrency().upTo(cut(stored.concurrency().max(), maxConcurrency)),
                new PoolSettings.Queue(cut(queue.maxDepth(), maxQueueDepth), cut(queue.timeoutMs(), maxQueueTimeoutMs)),
                cut(stored.requestTimeoutMs(), maxRequestTimeoutMs),
                cut(stored.rpm()));
    }

    public static int cut(int value, @Nullable Integer cap) {
        return cap == null ? value : Math.min(value, cap);
    }

    private PoolSettings.Rpm cut(PoolSettings.Rpm rpm) {
        if (maxRpm == null) {
            return rpm;
        }
        return new PoolSettings.Rpm(
                rpm.mode() == PoolSettings.Rpm.Mode.OFF ? PoolSettings.Rpm.Mode.FIXED : rpm.mode(),
                cut(maxRpm, rpm.max()),
                rpm.burst() == null ? null : cut(rpm.burst(), maxRpm));
    }
}
