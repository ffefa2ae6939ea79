package io.nthpool.gateway.admission;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Learns how many requests a minute an upstream allows, from its 429s alone.
 *
 * <p>Between two moments at which the upstream's allowance was used up, it accepted just what its limit gives, whether it
 * keeps a bucket or a window. That measurement is the ceiling. The rate starts a little under it and rises along a cubic,
 * slowly at first, until the next 429 measures it again. Each measurement that confirms the last stretches the curve.
 *
 * <p>A 429 also pauses the pool, for three times as long each time that nothing was accepted in between, so that waiting out a
 * window costs few requests.
 */
final class AdaptiveRate {
    private static final double UNDER = 0.96;
    private static final double BLIND_CUT = 0.7;
    private static final int FEWEST_TO_MEASURE = 10;
    private static final double SHORTEST_CURVE = 12;
    private static final double NANOS_PER_MINUTE = 60e9;
    private static final double LONGEST_PAUSE_NANOS = 15e9;
    private static final long STALE_NANOS = Duration.ofSeconds(150).toNanos();

    /** A throttled send. */
    private record Mark(long sentAt, long acceptedBefore, long heldBackBefore) {}

    private double max;
    private double ceiling;
    private double curveLength = SHORTEST_CURVE;
    private double progress;
    private long throttled;
    /** Sends that the rate had held back, which show that it is in use. */
    private long heldBack;

    private @Nullable Mark anchor;
    private @Nullable Mark latest;
    private long latestHeardAt;
    private long pause;

    AdaptiveRate(int max) {
        this.max = max;
        this.ceiling = max / UNDER;
    }

    void setMax(int changed) {
        if (perMinute() >= max) {
            resume(changed);
        }
        max = changed;
    }

    void resume(double learned) {
        ceiling = learned / UNDER;
        progress = 0;
    }

    double perMinute() {
        return Math.max(1, Math.min(max, ceiling * (UNDER + (1 - UNDER) * progress * progress * progress)));
    }

    void served(boolean wasHeldBack) {
        if (wasHeldBack) {
            heldBack++;
            progress += perMinute() < max ? 1 / curveLength : 0;
        }
    }

    /** For a 429 that is put down to something else. */
    void throttledElsewhere() {
        throttled++;
    }

    /**
     * Returns how long to pause.
     *
     * @param sequence how many were sent before this one
     */
    long throttled(long sequence, long sentAt, long now) {
        Mark mark = new Mark(sentAt, sequence - throttled++, heldBack);
        if (latest != null && sentAt - latestHeardAt < 0) {
            return 0;
        }
        boolean stillExhausted = latest != null && mark.acceptedBefore() <= latest.acceptedBefore();
        latest = mark;
        latestHeardAt = now;
        if (!stillExhausted) {
            measure(mark);
        }
        double interval = NANOS_PER_MINUTE / perMinute();
        // A long pause wastes part of the next window, and at a high rate a few more 429s hardly count.
        double longest = Math.max(4 * interval, Math.max(1e9, Math.min(LONGEST_PAUSE_NANOS, 60 * interval)));
        pause = (long) Math.min(longest, stillExhausted ? 3.0 * pause : Math.max(0.1e9, interval));
        return pause;
    }

    private void measure(Mark mark) {
        Mark from = anchor;
        double accepted = from == null ? 0 : (double) (mark.acceptedBefore() - from.acceptedBefore());
        // After a long quiet spell, what was accepted shows the demand and not the limit.
        boolean usable = from != null
                && (mark.sentAt() - from.sentAt() < STALE_NANOS
                        || mark.heldBackBefore() - from.heldBackBefore() > accepted / 2);
        if (from == null || !usable || accepted < FEWEST_TO_MEASURE) {
            ceiling = perMinute() * BLIND_CUT;
            anchor = usable ? from : mark;
        } else {
            double measured =
                    Math.min(perMinute(), accepted * NANOS_PER_MINUTE / Math.max(1, mark.sentAt() - from.sentAt()));
            boolean confirmed = Math.abs(measured / ceiling - 1) < 0.2;
            curveLength = confirmed
                    ? Math.min(Math.max(150, measured), 4 * curveLength)
                    : Math.max(SHORTEST_CURVE, curveLength / 4);
            // A window that was not used up makes the measurement too low, and the last rate was too high.
            ceiling = Math.min(measured / UNDER, (measured + perMinute()) / 2);
            anchor = mark;
        }
        progress = 0;
    }
}
