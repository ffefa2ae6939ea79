package io.nthpool.model.settings;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.annotation.JsonInclude;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How the {@code gradient} mode measures and moves. A null field has its default. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Tuning(
        @Min(1) @Max(3_600_000) @Nullable Integer windowMs,
        @Min(5) @Max(100_000) @Nullable Integer minSamples,
        @DecimalMin("0.05") @DecimalMax("1") @Nullable Double smoothing,
        @DecimalMin("1") @DecimalMax("10") @Nullable Double tolerance,
        @Min(1000) @Max(PoolSettings.MAX_MILLIS) @Nullable Integer baselineRenewalMs) {

    public static final Tuning DEFAULTS = new Tuning(null, null, null, null, null);

    /** The least time over which latency is averaged. */
    public long windowNanos() {
        return MILLISECONDS.toNanos(Objects.requireNonNullElse(windowMs, 100));
    }

    public int samplesNeeded() {
        return Objects.requireNonNullElse(minSamples, 20);
    }

    /** The share of each computed move that is made. */
    public double stepShare() {
        return Objects.requireNonNullElse(smoothing, 0.7);
    }

    /** The latency that counts as healthy, as a multiple of the baseline. */
    public double toleratedRatio() {
        return Objects.requireNonNullElse(tolerance, 1.15);
    }

    /** A renewal costs throughput, so by default they are forty times their own length apart, and at least 30 s. */
    public long renewalNanos(long lastRenewalNanos) {
        return baselineRenewalMs != null
                ? MILLISECONDS.toNanos(baselineRenewalMs)
                : Math.max(SECONDS.toNanos(30), 40 * lastRenewalNanos);
    }
}
