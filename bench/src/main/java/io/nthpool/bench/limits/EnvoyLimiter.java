package io.nthpool.bench.limits;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Envoy's gradient controller, from its documented formula and example settings, without the jitter. */
final class EnvoyLimiter extends PeerLimiter {
    private static final int FLOOR = 3;
    private static final int PROBE_SAMPLES = 50;
    private static final int UPDATES_AT_FLOOR = 5;
    private static final double BUFFER = 1.25;
    private static final long UPDATE = VirtualTime.nanos(0.1);
    private static final long PROBE_EVERY = VirtualTime.nanos(60);

    private final int max;
    private final List<Long> samples = new ArrayList<>();
    private int limit = FLOOR;
    private boolean probing = true;
    private long probedAt;
    private long updatedAt;
    private double minRtt;
    private int atFloor;

    EnvoyLimiter(int max) {
        this.max = max;
    }

    @Override
    public int limit() {
        return probing ? FLOOR : limit;
    }

    @Override
    void observe(long sentAt, long latency, int inFlightAtSend, boolean dropped) {
        long now = sentAt + latency;
        if (sentAt >= probedAt) {
            samples.add(latency);
        }
        if (probing && samples.size() >= PROBE_SAMPLES) {
            minRtt = takeMedian();
            probing = false;
            updatedAt = now;
        } else if (!probing && now - updatedAt >= UPDATE && !samples.isEmpty()) {
            double scaled = limit * Math.max(0.5, Math.min(2, minRtt * BUFFER / takeMedian()));
            limit = (int) Math.max(FLOOR, Math.min(max, scaled + Math.sqrt(scaled)));
            updatedAt = now;
            atFloor = limit == FLOOR ? atFloor + 1 : 0;
            if (atFloor >= UPDATES_AT_FLOOR || now - probedAt >= PROBE_EVERY) {
                probing = true;
                probedAt = now;
                atFloor = 0;
            }
        }
    }

    private double takeMedian() {
        Collections.sort(samples);
        long median = samples.get(samples.size() / 2);
        samples.clear();
        return (double) median;
    }
}
