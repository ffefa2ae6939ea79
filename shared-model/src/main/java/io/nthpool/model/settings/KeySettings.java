package io.nthpool.model.settings;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import org.jspecify.annotations.Nullable;

/** What one caller of a pool may do. A null cap is no cap. */
public record KeySettings(
        @Label String name,
        Priority priority,
        @Min(1) @Max(PoolSettings.MAX_COUNT) @Nullable Integer maxConcurrency,
        @Min(0) @Max(PoolSettings.MAX_COUNT) @Nullable Integer maxQueueDepth,
        boolean requireSignature) {}
