package io.nthpool.bench;

import java.io.IOException;
import java.util.List;

/** The benchmarks that put contenders side by side. Nthpool always checks the key, admits and records its metrics. */
final class Comparisons {
    private static final int FAST_CALLERS = 64;
    private static final int SLOW_CALLERS = 200;
    private static final int LIMIT = 8;
    /** Only the stock gateway needs the long warm-up. */
    private static final int HOP_WARM_UP_SECONDS = 45;

    private static final int SLOW_WARM_UP_SECONDS = 20;

    private Comparisons() {}

    static void forward(Lab lab, Nthpool nthpool, Rounds rounds) throws IOException, InterruptedException {
        System.out.println("\nForwarding on one core: 64 callers, 1 KiB answers");
        int upstream = OtherProxies.fastUpstream(lab);
        nthpool.startControlPlane(Lab.LOAD_CORE);
        List<Nthpool.Gateway> gateway = List.of(nthpool.startGateway(Lab.PROXY_CORE));
        Contender ours = through("Nthpool", gateway, nthpool.pool("fast", upstream, FAST_CALLERS), gateway);
        Contender stock = OtherProxies.stockGateway(lab, upstream);
        Contender haproxy = OtherProxies.haproxy(lab, upstream, 0);
        rounds.compare(
                lab,
                FAST_CALLERS,
                List.of(stock, ours, OtherProxies.nginx(lab, upstream), haproxy),
                List.of(stock, haproxy));
    }

    static void limit(Lab lab, Nthpool nthpool, Rounds rounds) throws IOException, InterruptedException {
        System.out.println("\nLimit 8, a 20 ms upstream, 200 callers");
        nthpool.startControlPlane(Lab.LOAD_CORE);
        List<Nthpool.Gateway> gateway = List.of(nthpool.startGateway(Lab.PROXY_CORE));
        try (SlowUpstream ours = new SlowUpstream();
                SlowUpstream theirs = new SlowUpstream()) {
            Contender haproxy = OtherProxies.haproxy(lab, theirs.port(), LIMIT);
            rounds.warmingUpAtMost(SLOW_WARM_UP_SECONDS)
                    .compare(
                            lab,
                            SLOW_CALLERS,
                            List.of(
                                    haproxy,
                                    through("Nthpool", gateway, nthpool.pool("slow", ours.port(), LIMIT), gateway)),
                            List.of(haproxy));
            System.out.printf("Peak at the upstream: HAProxy %d, Nthpool %d%n", theirs.peak(), ours.peak());
        }
    }

    static void cluster(Lab lab, Nthpool nthpool, Rounds rounds) throws IOException, InterruptedException {
        nthpool.startControlPlane(Lab.LOAD_CORE);
        List<Nthpool.Gateway> all = List.of(
                nthpool.startGateway(Lab.PROXY_CORE),
                nthpool.startGateway(Lab.PROXY_CORE),
                nthpool.startGateway(Lab.PROXY_CORE));

        System.out.println("\nThe hop, with all gateways on one core: 64 callers, 1 KiB answers");
        String key = nthpool.pool("fast", OtherProxies.fastUpstream(lab), FAST_CALLERS);
        Nthpool.Gateway owner = nthpool.owner("fast");
        Nthpool.Gateway other = all.get((all.indexOf(owner) + 1) % all.size());
        Contender direct = through("At the owner", List.of(owner), key, List.of(owner));
        rounds.warmingUpAtMost(HOP_WARM_UP_SECONDS)
                .compare(
                        lab,
                        FAST_CALLERS,
                        List.of(direct, through("Through another gateway", List.of(other), key, List.of(owner, other))),
                        List.of(direct));

        System.out.println("\nThree gateways, limit 8, a 20 ms upstream, 200 callers");
        try (SlowUpstream upstream = new SlowUpstream()) {
            String slowKey = nthpool.pool("slow", upstream.port(), LIMIT);
            Contender one = through("One node", List.of(nthpool.owner("slow")), slowKey, all);
            rounds.warmingUpAtMost(SLOW_WARM_UP_SECONDS)
                    .compare(
                            lab,
                            SLOW_CALLERS,
                            List.of(one, through("Load on all three", all, slowKey, all)),
                            List.of(one));
            System.out.printf("Peak at the upstream: %d%n", upstream.peak());
        }
    }

    private static Contender through(
            String name, List<Nthpool.Gateway> entries, String key, List<Nthpool.Gateway> working) {
        return new Contender(
                name,
                entries.stream().map(Nthpool.Gateway::port).toList(),
                key,
                working.stream().map(Nthpool.Gateway::process).toList(),
                true);
    }
}
