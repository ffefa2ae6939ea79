package io.nthpool.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.JsonNode;

/** What each feature costs, against a pool that has none of them, and how a node behaves under waiters and overload. */
final class Gates {
    private final Nthpool nthpool;
    private final Upstreams upstreams;
    private final Rounds rounds;
    private final Nthpool.Gateway gateway;
    private final Contender plain;
    private int pools;

    Gates(Nthpool nthpool, Upstreams upstreams, Rounds rounds) throws IOException, InterruptedException {
        this.nthpool = nthpool;
        this.upstreams = upstreams;
        this.rounds = rounds;
        nthpool.startControlPlane(Lab.LOAD_CORE);
        this.gateway = nthpool.startGateway(Lab.PROXY_CORE, Map.of());
        this.plain = pool("Forwarded", "{}");
        rounds.warmUp(plain, Load.SMALL, 0.2);
    }

    void features() throws IOException, InterruptedException {
        nthpool.api("PUT", "/budgets/b", "{\"mode\": \"auto\", \"limit\": 100}");
        JsonNode signing = nthpool.api("POST", "/pools/p0/keys", "{\"requireSignature\": true}");
        Contender full = pool("Refused, no_slot", "{\"concurrency\": {\"max\": 1}}");
        nthpool.call(gateway, full.key(), "POST", "/_nthpool/locks", "{\"ttlMs\": 3600000}");
        rounds.compare(
                "Each gate: GET of 1 KiB, 64 callers",
                Load.SMALL,
                1,
                plain,
                pool("RPM fixed", "{\"rpm\": {\"mode\": \"fixed\", \"max\": 100000000}}"),
                pool(
                        "Adaptive, limit and RPM",
                        "{\"concurrency\": {\"mode\": \"adaptive\"}, \"rpm\": {\"mode\": \"adaptive\", \"max\": 100000000}}"),
                pool("Gradient", "{\"concurrency\": {\"mode\": \"gradient\"}}"),
                pool("Auto budget", "{\"budget\": \"b\", \"concurrency\": {\"max\": 8}}"),
                gateway.with("Signed", signing.get("key").asString())
                        .adapting(load -> load.header(
                                "X-Nthpool-Signature",
                                sign(signing.get("signingSecret").asString()))),
                full.adapting(load -> load.header("X-Nthpool-No-Queue", "1")).refusing(),
                OtherProxies.haproxy(rounds.lab(), upstreams, false, "http-request deny deny_status 429")
                        .named("Refused, HAProxy")
                        .refusing());
        rounds.compare(
                "A chat completion: JSON of 1.5 KB each way, with usage and OpenAI's rate headers",
                Load.get("/chat").with("wrk.method = 'POST'; wrk.body = '" + Upstreams.CHAT + "'"),
                1,
                plain,
                pool("Tokens", "{\"tpm\": {\"max\": 2000000000}}"),
                pool("RPM header, with tokens", "{\"rpm\": {\"mode\": \"header\"}}"));
    }

    void waiters() throws IOException, InterruptedException {
        for (Contender limited : List.of(
                pool("Nthpool", "{\"concurrency\": {\"max\": 8}, \"queue\": {\"maxDepth\": 20000}}"),
                OtherProxies.haproxyWithLimit(rounds.lab(), upstreams, upstreams.plain(), 8))) {
            rounds.compare(
                    limited.name() + ": limit 8, a quick upstream",
                    Load.SMALL,
                    1,
                    IntStream.of(10, 100, 1000, 10_000)
                            .mapToObj(count -> limited.named(count + " waiters").adapting(load -> load.from(8 + count)))
                            .toArray(Contender[]::new));
        }
    }

    /** The callers that are refused pause before they try again, which sets how much is offered. */
    void overload() throws IOException, InterruptedException {

        Contender loud =
                gateway.with("", nthpool.pool("loud", upstreams.app().port(), 8, "{\"queue\": {\"maxDepth\": 100}}"));
        Contender quiet = gateway.with("", nthpool.poolOfNewTenant("quiet", upstreams.plain()));
        System.out.printf(
                "%nLimit 8, a 20 ms upstream, and a quiet tenant on the same node%n%12s %12s %16s %16s%n",
                "offered/s", "served/s", "quiet p50 ms", "quiet p99 ms");
        for (int round = 0; round < rounds.rounds(); round++) {
            for (Load load : List.of(
                    Load.SMALL, Load.SMALL.from(420).with("delay = function() return math.random(40, 110) end"))) {
                FutureTask<Turn> bystander = new FutureTask<>(() -> Turn.take(
                        rounds.lab(),
                        quiet,
                        Load.SMALL.from(1).with("delay = function() return 5 end"),
                        rounds.seconds()));
                new Thread(bystander).start();
                Turn turn = Turn.take(rounds.lab(), loud, load, rounds.seconds());
                try {
                    Turn seen = bystander.get();
                    System.out.printf(
                            "%12.0f %12.0f %16.2f %16.2f%n",
                            turn.perSecond(),
                            turn.perSecond() * (1 - turn.errors() / turn.requests()),
                            seen.p50Millis(),
                            seen.p99Millis());
                } catch (ExecutionException e) {
                    throw new IOException(e);
                }
            }
        }
    }

    private Contender pool(String name, String settings) {
        return gateway.with(name, nthpool.pool("p" + pools++, upstreams.plain(), 64, settings));
    }

    private static String sign(String secret) {
        try {
            long time = Instant.now().getEpochSecond();
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
            String signed = time + "\nGET\n/\n"
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest());
            return "t=" + time + ",v1=" + HexFormat.of().formatHex(mac.doFinal(signed.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
