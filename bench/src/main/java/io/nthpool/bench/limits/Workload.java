package io.nthpool.bench.limits;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * An upstream whose capacity changes in phases, with log-normal service times.
 *
 * @param pauses whether the upstream stands still for 500 ms every 20 s
 * @param burst whether a crowd of callers arrives at once, and retries each 429
 */
record Workload(
        String name,
        List<Integer> capacities,
        double phaseSeconds,
        double medianSeconds,
        int max,
        boolean pauses,
        boolean burst) {
    static final double SIGMA = 0.5;
    static final Workload REFERENCE = new Workload("Reference", List.of(40, 15, 60), 120, 0.2, 200, false, false);
    static final List<Workload> ALL = List.of(
            REFERENCE,
            new Workload("Capacity 3", List.of(3), 360, 0.2, 200, false, false),
            new Workload("Capacity 500", List.of(500), 120, 0.2, 2000, false, false),
            new Workload("5 ms calls", REFERENCE.capacities, 20, 0.005, 200, false, false),
            new Workload("10 s calls", REFERENCE.capacities, 3600, 10, 200, false, false),
            new Workload("500 ms pauses", REFERENCE.capacities, 120, 0.2, 200, true, false),
            new Workload("A 20 s burst, retried", List.of(40), 20, 0.2, 200, false, true));

    /** @param latency the mean, as a multiple of the unloaded one */
    record Score(double goodput, double throttled, double latency, List<Integer> limitEachStep) {}

    static final int STEPS = 360;

    double seconds() {
        return phaseSeconds * capacities.size();
    }

    int capacityAt(double second) {
        return capacities.get(Math.min(capacities.size() - 1, (int) (second / phaseSeconds)));
    }

    /** @param queues whether the upstream queues above its capacity, or answers 429 */
    Score run(Limiter limiter, boolean queues, long seed) {
        VirtualTime time = new VirtualTime();
        Random random = new Random(seed);
        BusyServer server = new BusyServer(
                time, this::capacityAt, () -> medianSeconds * Math.exp(SIGMA * random.nextGaussian()), queues, pauses);
        if (burst && limiter instanceof OurLimiter ours) {
            ours.maxAttempts = 3;
            ours.callers = 2000;
        }
        limiter.start(time, server);
        List<Integer> limits = new ArrayList<>();
        for (int step = 1; step <= STEPS; step++) {
            time.runUntil(seconds() * step / STEPS);
            limits.add(limiter.limit());
        }
        double slotSeconds =
                phaseSeconds * capacities.stream().mapToInt(Integer::intValue).sum();
        return new Score(
                server.workDone / slotSeconds,
                (double) server.throttled / server.sends,
                server.timeTaken / server.workDone,
                limits);
    }
}
