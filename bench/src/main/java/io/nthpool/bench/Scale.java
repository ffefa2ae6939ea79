package io.nthpool.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How a cluster with many pools takes a new gateway, an edit, a reader and traffic. */
final class Scale {
    private static final int WRITERS = 8;
    private static final int EDITS = 300;

    private Scale() {}

    static void run(Nthpool nthpool, Upstreams upstreams, Rounds rounds, int pools)
            throws IOException, InterruptedException {
        System.out.printf("%n%d pools with a key each%n", pools);
        nthpool.startControlPlane(Lab.BOTH_CORES);
        List<String> keys = made(pools, index -> nthpool.pool("p" + index, upstreams.plain(), 64, "{}"));
        editsAndReads(nthpool, pools);
        List<String> tenantsKeys = made(pools / 10, index -> nthpool.poolOfNewTenant("t" + index, upstreams.plain()));
        traffic(nthpool, upstreams, rounds, keys, tenantsKeys);
    }

    private static List<String> made(int count, IntFunction<String> poolWithKey) {
        ForkJoinPool writers = new ForkJoinPool(WRITERS);
        try {
            return writers.submit(() -> IntStream.range(0, count)
                            .parallel()
                            .mapToObj(poolWithKey)
                            .toList())
                    .join();
        } finally {
            writers.shutdown();
        }
    }

    private static void editsAndReads(Nthpool nthpool, int pools) throws IOException, InterruptedException {
        List<Nthpool.Gateway> three = new ArrayList<>();
        while (three.size() < 3) {
            three.add(nthpool.startGateway(Lab.BOTH_CORES, Map.of()));
        }
        // A write answers when every gateway has applied it, which bounds the time until it is in force.
        Random random = new Random(1);
        Timings.of(
                        EDITS,
                        edit -> nthpool.api(
                                "PATCH",
                                "/pools/p" + random.nextInt(pools),
                                "{\"concurrency\": {\"max\": " + (65 + edit) + "}}"))
                .print("An edit, acknowledged by all three gateways");
        for (String path : List.of("/pools?limit=100", "/pools/p7", "/pools/p7/status", "/audit")) {
            Timings.of(100, index -> nthpool.api("GET", path, "")).print("GET " + path);
        }
        Consumer<String> console = nthpool.console();
        for (String page : List.of("/pools", "/pools/p7", "/pools/p7/concurrency")) {
            Timings.of(20, index -> console.accept(page)).print("The console's " + page);
        }
        for (Nthpool.Gateway gateway : three) {
            gateway.process().destroy();
        }
        three.forEach(gateway -> gateway.process().onExit().join());
    }

    /** Comes last, since closing its second Nthpool stops all of the lab's processes. */
    private static void traffic(
            Nthpool nthpool, Upstreams upstreams, Rounds rounds, List<String> keys, List<String> tenantsKeys)
            throws IOException, InterruptedException {
        Nthpool.Gateway lone = nthpool.startGateway(Lab.PROXY_CORE, Map.of());
        nthpool.pinControlPlane(Lab.LOAD_CORE);
        try (Nthpool small = new Nthpool(rounds.lab())) {
            small.startControlPlane(Lab.LOAD_CORE);
            Contender onePool = small.startGateway(Lab.PROXY_CORE, Map.of()).with("A gateway with one pool", "");
            onePool = inTurn(onePool, List.of(small.pool("only", upstreams.plain(), 64, "{}")));
            Contender ours = lone.with("", "");
            rounds.warmUp(onePool, Load.SMALL, 0.2);
            rounds.warmUp(inTurn(ours, keys), Load.SMALL, 0.25);
            rounds.compare(
                    "Nthpool, requests to each pool in turn",
                    Load.SMALL,
                    1,
                    Stream.of(
                                    Stream.of(onePool),
                                    spreads(ours, keys),
                                    spreads(ours, tenantsKeys).map(spread -> spread.named("Tenants: " + spread.name())))
                            .flatMap(Function.identity())
                            .toArray(Contender[]::new));
            Timings.of(3, index -> nthpool.scrape(lone)).print("A metrics scrape, when every pool has had traffic");
            Timings.of(10, index -> nthpool.api("GET", "/usage?groupBy=pool", ""))
                    .print("GET /usage?groupBy=pool");
            // The upstream has no room for both proxies' connections.
            lone.process().destroyForcibly().waitFor();
            rounds.compare(
                    "HAProxy, requests to each backend in turn",
                    Load.SMALL,
                    1,
                    spreads(OtherProxies.haproxyByKey(rounds.lab(), upstreams, keys), keys)
                            .toArray(Contender[]::new));
        }
    }

    private static Stream<Contender> spreads(Contender proxy, List<String> keys) {
        return IntStream.iterate(1, count -> count <= keys.size(), count -> 10 * count)
                .mapToObj(
                        count -> inTurn(proxy, keys.subList(0, count)).named(count + " of " + keys.size() + " in use"));
    }

    private static Contender inTurn(Contender proxy, List<String> keys) {
        return proxy.withKey(keys.get(0)).adapting(load -> load.with(rotation(keys)));
    }

    private static String rotation(List<String> keys) {
        return """
                local requests, at = {}, 0
                init = function()
                  for key in string.gmatch('%s', '%%S+') do
                    wrk.headers['X-Nthpool-Key'] = key
                    requests[#requests + 1] = wrk.format()
                  end
                end
                request = function() at = at %% #requests + 1; return requests[at] end""".formatted(String.join(" ", keys));
    }
}
