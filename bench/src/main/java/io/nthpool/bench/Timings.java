package io.nthpool.bench;

import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** How long each of a run of single calls took. */
record Timings(List<Double> sortedMillis) {
    /** As many calls again come first, to warm up. */
    static Timings of(int calls, IntConsumer call) {
        return measured(calls, index -> {
            long start = System.nanoTime();
            call.accept(index);
            return (System.nanoTime() - start) / 1e6;
        });
    }

    /** For calls that give their own figure. */
    static Timings measured(int calls, IntToDoubleFunction millis) {
        List<Double> all =
                IntStream.range(0, 2 * calls).mapToDouble(millis).boxed().toList();
        return new Timings(all.subList(calls, 2 * calls).stream().sorted().toList());
    }

    void print(String what) {
        System.out.printf(
                "%-56s p50 %7.1f ms   p99 %7.1f ms%n",
                what, sortedMillis.get(sortedMillis.size() / 2), sortedMillis.get(sortedMillis.size() * 99 / 100));
    }
}
