package io.nthpool.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Jobs and locks. Every process shares both cores, and each commit is durable. */
final class Work {
    private static final String ASYNC = "{\"async\": {\"mode\": \"opt_in\"}}";
    private static final Load SUBMIT = Load.post("/", 100).header("X-Nthpool-Async", "true");
    private static final int LIMIT = 8;

    private Work() {}

    static void run(Nthpool nthpool, Rounds rounds, int backlog) throws IOException, InterruptedException {
        nthpool.startControlPlane(Lab.BOTH_CORES);
        Nthpool.Gateway gateway = nthpool.startGateway(Lab.BOTH_CORES, Map.of());
        try (SlowUpstream quick = new SlowUpstream(0);
                SlowUpstream slow = new SlowUpstream(50)) {
            String idle = nthpool.pool("idle", quick.port(), LIMIT, ASYNC);
            String busy = nthpool.pool("busy", slow.port(), LIMIT, ASYNC);
            System.out.println("\nJobs and locks");
            timeStart("From sending a job until the upstream has it", nthpool, gateway, idle, quick);
            Timings.of(200, index -> {
                        JsonNode lock = JsonMapper.shared()
                                .readTree(nthpool.call(gateway, idle, "POST", "/_nthpool/locks", "{\"ttlMs\": 60000}")
                                        .body());
                        nthpool.call(
                                gateway,
                                idle,
                                "DELETE",
                                "/_nthpool/locks/" + lock.get("id").asString(),
                                "");
                    })
                    .print("Taking and releasing a lock");

            for (double pending = 0; pending < backlog; ) {
                Turn turn = Turn.take(rounds.lab(), gateway.with("Jobs", busy), SUBMIT, rounds.seconds());
                System.out.printf(
                        "With %6.0f accepted before: %5.0f jobs accepted a second, %.0f refused%n",
                        pending, turn.perSecond(), turn.errors());
                pending += turn.requests();
            }
            for (int round = 0; round < rounds.rounds(); round++) {
                long start = System.nanoTime();
                long busyBefore = slow.busyNanos();
                Thread.sleep(1000L * rounds.seconds());
                System.out.printf(
                        "Slots that the backlog keeps busy at a 50 ms upstream: %.1f%%%n",
                        100.0 * (slow.busyNanos() - busyBefore) / LIMIT / (System.nanoTime() - start));
            }
            Timings.measured(
                            50,
                            index -> Double.parseDouble(nthpool.call(gateway, busy, "GET", "/", "")
                                    .headers()
                                    .firstValue("X-Nthpool-Queue-Ms")
                                    .orElseThrow()))
                    .print("A live caller's wait behind that backlog");
            timeStart("A job's start in another pool, beside that backlog", nthpool, gateway, idle, quick);
            Timings.of(50, index -> nthpool.api("GET", "/pools/busy/jobs?status=queued", ""))
                    .print("A page of 100 of its jobs");
            System.out.printf("Peak at the upstream: %d%n", slow.peak());
        }
    }

    private static void timeStart(
            String what, Nthpool nthpool, Nthpool.Gateway gateway, String key, SlowUpstream upstream) {
        Timings.measured(200, index -> {
                    long start = System.nanoTime();
                    nthpool.call(gateway, key, "POST", "/", "{}", "X-Nthpool-Async", "true");
                    while (upstream.lastArrival() - start < 0) {
                        LockSupport.parkNanos(MILLISECONDS.toNanos(1));
                    }
                    return (upstream.lastArrival() - start) / 1e6;
                })
                .print(what);
    }
}
