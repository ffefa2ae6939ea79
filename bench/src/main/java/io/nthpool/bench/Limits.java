package io.nthpool.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Holding a limit, beside HAProxy and across gateways, and what the hop and a second core are worth. */
final class Limits {
    private static final int LIMIT = 8;
    private static final Load MANY_SLOW = Load.get("/app/").from(200);

    private Limits() {}

    static void besideHaproxy(Nthpool nthpool, Upstreams upstreams, Rounds rounds)
            throws IOException, InterruptedException {
        nthpool.startControlPlane(Lab.LOAD_CORE);
        Nthpool.Gateway gateway = nthpool.startGateway(Lab.PROXY_CORE, Map.of());
        try (SlowUpstream own = new SlowUpstream(20)) {
            Contender ours = gateway.with("Nthpool", nthpool.pool("slow", own.port(), LIMIT, "{}"));
            rounds.warmUp(ours, MANY_SLOW, 0.1);
            rounds.compare(
                    "Limit 8, a 20 ms upstream, 200 callers",
                    MANY_SLOW,
                    1,
                    OtherProxies.haproxyWithLimit(
                            rounds.lab(), upstreams, upstreams.app().port(), LIMIT),
                    ours);
            System.out.printf(
                    "Peak at the upstream: HAProxy %d, Nthpool %d%n",
                    upstreams.app().peak(), own.peak());
        }
    }

    static void acrossGateways(Nthpool nthpool, Upstreams upstreams, Rounds rounds)
            throws IOException, InterruptedException {
        nthpool.startControlPlane(Lab.LOAD_CORE);
        List<Nthpool.Gateway> all = new ArrayList<>();
        while (all.size() < 3) {
            all.add(nthpool.startGateway(Lab.PROXY_CORE, Map.of()));
        }
        String key = nthpool.pool("fast", upstreams.plain(), 64, "{}");
        Nthpool.Gateway owner = nthpool.owner("fast");
        Nthpool.Gateway other = all.get((all.indexOf(owner) + 1) % all.size());
        Contender hop = through("Through another gateway", List.of(other), key, List.of(owner, other));
        rounds.warmUp(hop, Load.SMALL, 0.3);
        rounds.compare(
                "The hop, with all gateways on one core: GET of 1 KiB, 64 callers",
                Load.SMALL,
                1,
                owner.with("At the owner", key),
                hop);

        String slowKey = nthpool.pool("slow", upstreams.app().port(), LIMIT, "{}");
        rounds.compare(
                "Three gateways, limit 8, a 20 ms upstream, 200 callers",
                MANY_SLOW,
                1,
                through("One node", List.of(nthpool.owner("slow")), slowKey, all),
                through("Load on all three", all, slowKey, all));
        System.out.printf("Peak at the upstream: %d%n", upstreams.app().peak());
    }

    static void onTwoCores(Nthpool nthpool, Upstreams upstreams, Rounds rounds)
            throws IOException, InterruptedException {
        nthpool.startControlPlane(Lab.LOAD_CORE);
        Contender ours = nthpool.startGateway(Lab.BOTH_CORES, Map.of())
                .with("Nthpool, two event loops", nthpool.pool("fast", upstreams.plain(), 64, "{}"));
        rounds.warmUp(ours, Load.SMALL, 0.15);
        rounds.compare(
                "On both cores, one of which the load shares",
                Load.SMALL,
                1,
                OtherProxies.haproxy(rounds.lab(), upstreams, false, "").named("HAProxy, one thread"),
                ours);
    }

    private static Contender through(
            String name, List<Nthpool.Gateway> entries, String key, List<Nthpool.Gateway> working) {
        return new Contender(
                name,
                entries.stream().map(Nthpool.Gateway::port).toList(),
                key,
                working.stream().map(Nthpool.Gateway::process).toList(),
                load -> load,
                false);
    }
}
