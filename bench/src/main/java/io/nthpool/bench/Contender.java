package io.nthpool.bench;

import java.time.Duration;
import java.util.List;

/**
 * Something to put load on.
 *
 * @param ports the callers are spread evenly over these
 * @param processes whose CPU time counts
 */
record Contender(String name, List<Integer> ports, String key, List<Process> processes, boolean needsWarmUp) {
    /** Every proxy is sent a key, so that all parse the same bytes. */
    static final String UNUSED_KEY = "np_" + "x".repeat(43);

    Duration cpu() {
        return processes.stream()
                .map(process -> process.info().totalCpuDuration().orElseThrow())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
