package io.nthpool.bench;

import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Something to put load on.
 *
 * @param ports the callers are spread evenly over these
 * @param processes whose CPU time counts
 * @param adapt gives it its own form of the load, afresh for each turn
 * @param refuses whether every answer must be an error, rather than none
 */
record Contender(
        String name,
        List<Integer> ports,
        String key,
        List<Process> processes,
        UnaryOperator<Load> adapt,
        boolean refuses) {
    /** Every proxy is sent a key, so that all parse the same bytes. */
    private static final String UNUSED_KEY = "np_" + "x".repeat(43);

    static Contender of(String name, int port, Process process) {
        return new Contender(name, List.of(port), UNUSED_KEY, List.of(process), load -> load, false);
    }

    Contender named(String other) {
        return new Contender(other, ports, key, processes, adapt, refuses);
    }

    Contender withKey(String other) {
        return new Contender(name, ports, other, processes, adapt, refuses);
    }

    Contender adapting(UnaryOperator<Load> change) {
        return new Contender(name, ports, key, processes, change, refuses);
    }

    Contender refusing() {
        return new Contender(name, ports, key, processes, adapt, true);
    }

    Duration cpu() {
        return processes.stream()
                .map(process -> process.info().totalCpuDuration().orElseThrow())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
