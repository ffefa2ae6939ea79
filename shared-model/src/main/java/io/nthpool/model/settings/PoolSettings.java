package io.nthpool.model.settings;

import com.fasterxml.jackson.annotation.JsonInclude;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A pool as users write it. */
public record PoolSettings(
        @Valid @NotNull Upstream upstream,
        @Valid @NotNull Concurrency concurrency,
        @Valid Queue queue,
        @Min(1) @Max(MAX_MILLIS) int requestTimeoutMs,
        @Valid Rpm rpm,
        @Valid Tpm tpm,
        @Valid Retry retry,
        @Valid Breaker breaker,
        Toggle cache,
        @Valid Async async,
        @Nullable String budget,
        boolean paused) {

    public static final int MAX_COUNT = 1_000_000;
    public static final int MAX_RATE = 2_000_000_000;
    /** One day. */
    public static final int MAX_MILLIS = 86_400_000;

    /** Complete but for the two required fields, {@code upstream.url} and {@code concurrency.max}. */
    public static final String DEFAULTS = """
            {
              "upstream": {"headers": {}, "keepAlive": true, "tls": null},
              "concurrency": {"mode": "fixed", "min": 1, "onAbandon": "abort"},
              "queue": {"maxDepth": 1000, "timeoutMs": 30000},
              "requestTimeoutMs": 600000,
              "rpm": {"mode": "off", "max": null, "burst": null},
              "tpm": {"max": null},
              "retry": {"enabled": false, "maxAttempts": 3},
              "breaker": {"enabled": false},
              "cache": {"enabled": true},
              "async": {"mode": "off", "webhook": null},
              "budget": null,
              "paused": false
            }
            """;

    public PoolSettings withLimits(Concurrency slots, Queue waiting, int timeoutMs, Rpm rate) {
        return new PoolSettings(
                upstream, slots, waiting, timeoutMs, rate, tpm, retry, breaker, cache, async, budget, paused);
    }

    public PoolSettings withShare(@Nullable String of, int share) {
        Concurrency slots = new Concurrency(
                concurrency.mode(), share, concurrency.min(), concurrency.onAbandon(), concurrency.tuning());
        return new PoolSettings(
                upstream, slots, queue, requestTimeoutMs, rpm, tpm, retry, breaker, cache, async, of, paused);
    }

    public PoolSettings withUpstream(String url, Map<String, String> headers, @Nullable Tls tls) {
        Upstream changed = new Upstream(url, headers, upstream.keepAlive(), tls);
        return new PoolSettings(
                changed, concurrency, queue, requestTimeoutMs, rpm, tpm, retry, breaker, cache, async, budget, paused);
    }

    public record Upstream(
            @NotNull String url,
            Map<String, String> headers,
            boolean keepAlive,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Tls tls) {
        /** Leaves out the secrets. */
        @Override
        public String toString() {
            return url;
        }
    }

    public record Tls(
            @Nullable String caPem,
            @Nullable String certPem,
            @Nullable String keyPem) {
        public Tls withKey(@Nullable String key) {
            return new Tls(caPem, certPem, key);
        }

        /** Leaves out the secret. */
        @Override
        public String toString() {
            return "tls";
        }
    }

    public record Concurrency(
            Concurrency.Mode mode,
            @NotNull @Min(0) @Max(MAX_COUNT) Integer max,
            @Min(1) @Max(MAX_COUNT) int min,
            OnAbandon onAbandon,

            @Valid @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Tuning tuning) {
        public enum Mode {
            FIXED,
            ADAPTIVE,
            GRADIENT
        }

        /** With this maximum, and a minimum that is not above it. */
        public Concurrency upTo(int most) {
            return new Concurrency(mode, most, Math.max(1, Math.min(min, most)), onAbandon, tuning);
        }
    }

    /** What becomes of a running request whose caller no longer waits for it. */
    public enum OnAbandon {
        ABORT,
        HOLD
    }

    public record Queue(
            @Min(0) @Max(MAX_COUNT) int maxDepth,
            @Min(0) @Max(MAX_MILLIS) int timeoutMs) {}

    public record Rpm(
            Rpm.Mode mode,
            @Min(1) @Max(MAX_RATE) @Nullable Integer max,
            @Min(1) @Max(MAX_RATE) @Nullable Integer burst) {
        public enum Mode {
            OFF,
            FIXED,
            ADAPTIVE,
            HEADER
        }
    }

    public record Tpm(@Min(1) @Max(MAX_RATE) @Nullable Integer max) {}

    public record Retry(boolean enabled, @Min(1) @Max(10) int maxAttempts) {}

    /** A null field has its default. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Breaker(
            boolean enabled,
            @Min(1) @Max(10_000) @Nullable Integer minCalls,
            @Min(1) @Max(100) @Nullable Integer failurePercent,
            @Min(100) @Max(MAX_MILLIS) @Nullable Integer openMs) {}

    public record Toggle(boolean enabled) {}

    /** @param retentionMs for how long a job is kept after its end; null for a day */
    public record Async(
            Async.Mode mode,
            @Nullable String webhook,

            @Min(1000) @Max(7 * MAX_MILLIS) @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Integer retentionMs) {
        public enum Mode {
            OFF,
            OPT_IN,
            ON_WAIT,
            ON_QUEUE_TIMEOUT
        }
    }
}
