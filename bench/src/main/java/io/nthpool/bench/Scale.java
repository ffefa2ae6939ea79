package io.nthpool.bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;

/** How a cluster with many pools takes a new gateway and an edit. No traffic is sent. */
final class Scale {
    private static final int WRITERS = 8;
    private static final int EDITS = 500;

    private Scale() {}

    static void run(Nthpool nthpool, int pools) throws IOException, InterruptedException {
        System.out.printf("%n%d pools with a key each%n", pools);
        nthpool.startControlPlane(Lab.BOTH_CORES);
        int unusedUpstream = Lab.freePort();
        ForkJoinPool writers = new ForkJoinPool(WRITERS);
        writers.submit(() -> IntStream.range(0, pools)
                        .parallel()
                        .forEach(index -> nthpool.pool("p" + index, unusedUpstream, 8)))
                .join();
        writers.shutdown();

        for (int count = 1; count <= 3; count++) {
            long start = System.nanoTime();
            nthpool.startGateway(Lab.BOTH_CORES);
            System.out.printf("Gateway %d is ready after %.1f s%n", count, (System.nanoTime() - start) / 1e9);
        }

        // A write answers when every gateway has applied it, so this is an upper bound on the time until it is in
        // force.
        Random random = new Random(1);
        double[] millis = IntStream.range(0, 2 * EDITS)
                .mapToDouble(edit -> {
                    long start = System.nanoTime();
                    nthpool.api(
                            "PATCH",
                            "/pools/p" + random.nextInt(pools),
                            "{\"concurrency\": {\"max\": " + (9 + edit) + "}}");
                    return (System.nanoTime() - start) / 1e6;
                })
                .toArray();
        Arrays.sort(millis, EDITS, 2 * EDITS);
        System.out.printf(
                "An edit is acknowledged by all three after %.0f ms (p50), %.0f ms (p99)%n",
                millis[EDITS + EDITS / 2], millis[EDITS + EDITS * 99 / 100]);
    }
}
