package io.nthpool.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nthpool.standalone.support.Api;
import io.nthpool.standalone.support.Callers;
import io.nthpool.standalone.support.Node;
import io.nthpool.standalone.support.NthpoolProcess;
import io.nthpool.standalone.support.TestCluster;
import io.nthpool.standalone.support.TestDatabase;
import io.nthpool.standalone.support.TestPool;
import io.nthpool.standalone.support.TestUpstream;
import io.nthpool.standalone.support.Wire;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One limit across three gateway processes, through crashes, deploys, partitions and outages. Counted at the upstream. */
@Timeout(400)
class ClusterIT {
    private static final int CALLERS = 24;
    private static final Duration TAKEOVER = Duration.ofSeconds(15);
    /** More than two leases by default. CI also runs these tests with a full minute. */
    private static final Duration OUTAGE = Duration.ofSeconds(Long.getLong("outageSeconds", 11));

    private static TestCluster cluster;
    private static int pools;

    private final TestUpstream upstream = new TestUpstream();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeAll
    static void plan() throws IOException {
        cluster = new TestCluster();
    }

    @AfterAll
    static void stop() throws Exception {
        cluster.close();
    }

    @BeforeEach
    void restore() throws IOException {
        cluster.restore();
        upstream.on(visit -> {
            if (visit.head.uri().equals("/stream")) {
                visit.send(TestUpstream.CHUNKED);
            } else {
                visit.after(20, visit::ok);
            }
        });
    }

    @AfterEach
    void nothingIsLeftBehind() throws Exception {
        upstream.close();
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
        for (TestCluster.Member member : cluster.members) {
            if (member.process.isAlive()) {
                await().until(() ->
                        member.node.metric("nthpool_in_flight") + member.node.metric("nthpool_queue_depth") == 0);
            }
            assertThat(member.process.output()).doesNotContain("ERROR");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 8})
    void allNodesShareOneLimitAndOneNodeAloneGetsAllOfIt(int limit) throws Exception {
        TestPool pool = pool(limit, "");
        for (List<TestCluster.Member> entries :
                List.of(cluster.members, cluster.allBut(cluster.owner(pool)).subList(0, 1))) {
            upstream.resetPeak();
            Callers callers = load(pool, entries);
            callers.awaitMore(30 * limit);
            callers.close();
            assertThat(callers.failures).isEmpty();
            assertThat(upstream.peak()).isEqualTo(limit);
        }
    }

    @Test
    void firstComeIsFirstServedAcrossNodes() throws Exception {
        TestPool pool = pool(1, "");
        Node owner = cluster.owner(pool).node;
        Wire blocker = stream(pool.through(owner.port()));
        upstream.next();
        List<String> targets = IntStream.range(0, 18).mapToObj(i -> "/" + i).toList();
        for (int i = 0; i < targets.size(); i++) {
            opened.push(pool.through(cluster.members.get(i % 3).node.port()).open("GET", targets.get(i)));
            int expected = i + 1;
            await().pollInterval(Duration.ofMillis(10)).until(() -> owner.metric("nthpool_queue_depth") == expected);
        }
        blocker.close();
        await().untilAsserted(() -> assertThat(upstream.targets()).isEqualTo(targets));
    }

    @Test
    void aKilledOwnerIsReplacedAndOnlyItsRequestsFail() throws Exception {
        TestPool pool = pool(8, "");
        TestCluster.Member owner = cluster.owner(pool);
        for (int i = 0; i < 5; i++) {
            stream(pool.through(owner.node.port()));
        }
        TestUpstream otherUpstream = new TestUpstream();
        opened.push(otherUpstream);
        otherUpstream.answerAfter(20);
        TestPool elsewhere = Stream.generate(() -> cluster.api.pool("t", "p" + pools++, otherUpstream.url(), 2, ""))
                .filter(other -> !cluster.owner(other).equals(owner))
                .findFirst()
                .orElseThrow();
        Callers bystanders = load(elsewhere, cluster.allBut(owner));
        Callers callers = load(pool, cluster.allBut(owner));
        callers.awaitMore(50);

        owner.process.kill();
        await().until(() -> upstream.working() == 0);
        assertThat(upstream.peak()).isEqualTo(8);
        upstream.resetPeak();
        await().atMost(TAKEOVER).until(() -> upstream.peak() >= 8);
        callers.awaitMore(200);

        assertThat(upstream.peak()).isEqualTo(8);
        // The relay accepts for a dead node, so a caller can lose the request that was there and the one right after.
        assertThat(callers.failures)
                .hasSizeLessThanOrEqualTo(2 * CALLERS)
                .allMatch(failure -> failure.startsWith("502"));
        assertThat(bystanders.failures).isEmpty();
    }

    @Test
    void underHoldAnUpstreamThatWorksOnAfterACrashIsNotOverloaded() throws Exception {
        upstream.workOnAfterHangUp();
        TestPool pool = pool(8, "{'concurrency': {'onAbandon': 'hold'}}");
        TestCluster.Member owner = cluster.owner(pool);
        TestPool survivor = pool.through(cluster.allBut(owner).get(0).node.port());
        for (int i = 0; i < 8; i++) {
            stream(survivor);
        }
        owner.process.kill();
        assertThat(cluster.api
                        .patch(pool.path(), "{'queue': {'maxDepth': 99}}")
                        .expect(202)
                        .text("/pendingNodes/0"))
                .isEqualTo(owner.node.id());
        await().atMost(TAKEOVER)
                .until(() -> pool.status().path("state").asString().equals("quarantined"));

        assertThat(Instant.parse(pool.status().path("quarantinedUntil").asString()))
                .isBetween(Instant.now().plusSeconds(1190), Instant.now().plusSeconds(1200));
        assertThat(Integer.parseInt(
                        survivor.get("/").expectRefusal(503, "pool_unavailable").header("Retry-After")))
                .isBetween(1190, 1200);
        for (int i = 0; i < 8; i++) {
            upstream.next().ok();
        }
        cluster.api.delete(pool.path() + "/quarantine").expect(204);
        survivor.get("/").expect(200);
        assertThat(upstream.peak()).isEqualTo(8);
    }

    @Test
    void aRollingRestartFailsNoRequest() throws Exception {
        TestPool pool = pool(8, "");
        Set<TestCluster.Member> inRotation = new CopyOnWriteArraySet<>(cluster.members);
        Callers callers = load(pool, inRotation);
        TestCluster.Member first = cluster.owner(pool);
        for (TestCluster.Member member :
                Stream.concat(Stream.of(first), cluster.allBut(first).stream()).toList()) {
            BlockingQueue<TestUpstream.Visit> streaming = new LinkedBlockingQueue<>();
            upstream.on(visit -> {
                if (visit.head.uri().equals("/stream")) {
                    streaming.add(visit);
                    visit.send(TestUpstream.CHUNKED);
                } else {
                    visit.after(20, visit::ok);
                }
            });
            List<Wire> streams = new ArrayList<>();
            for (TestCluster.Member entry : cluster.members) {
                streams.add(stream(pool.through(entry.node.port())));
            }
            member.process.signal("TERM");
            await().pollInterval(Duration.ofMillis(20)).until(() -> !member.node.isReady());
            inRotation.remove(member);
            await().until(() -> !pool.owner().equals(member.node.id()));
            callers.awaitMore(700);
            assertThat(member.process.isAlive()).as("draining its streams").isTrue();

            streaming.forEach(visit -> visit.finish(TestUpstream.chunk("end") + "0\r\n\r\n"));
            for (Wire stream : streams) {
                assertThat(List.of(stream.chunk(), stream.chunk())).containsExactly("end", "");
            }
            assertThat(member.process.exitCode()).isZero();
            member.start().ready();
            inRotation.add(member);
            callers.awaitMore(200);
        }
        assertThat(callers.failures).isEmpty();
        assertThat(upstream.peak()).isEqualTo(8);
    }

    @Test
    void outageOfTheControlPlaneFailsNoRequest() throws Exception {
        rideThrough(() -> cluster.control.close(), cluster::restore);
    }

    @Test
    void outageOfPostgresFailsNoRequest() throws Exception {
        rideThrough(
                () -> {
                    TestDatabase.stopServer();
                    assertThat(cluster.api.put("/tenants/x", "{}").expect(503).text("/code"))
                            .isEqualTo("database_unavailable");
                },
                TestDatabase::startServer);
    }

    @Test
    void aGatewayLostDuringAnOutageStopsAdmissionUntilTheControlPlaneIsBack() throws Exception {
        TestPool pool = pool(8, "");
        TestCluster.Member owner = cluster.owner(pool);
        List<TestCluster.Member> survivors = cluster.allBut(owner);
        Callers callers = load(pool, survivors);
        callers.awaitMore(100);
        cluster.control.kill();
        owner.process.kill();
        await().atMost(TAKEOVER).until(() -> survivors.stream().noneMatch(member -> member.node.isReady()));

        cluster.control = new NthpoolProcess(cluster.controlNode, "control-plane");
        callers.awaitMore(200);
        assertThat(survivors).allMatch(member -> member.node.isReady());
        assertThat(upstream.peak()).isEqualTo(8);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOwnerThatIsCutOffClosesItsRequestsBeforeAnotherAdmits(boolean fromEverything) throws Exception {
        TestPool pool = pool(8, "");
        TestCluster.Member owner = cluster.owner(pool);
        for (int i = 0; i < 4; i++) {
            stream(pool.through(owner.node.port()));
        }
        Callers atOwner = load(pool, List.of(owner));
        Callers atOthers = load(pool, cluster.allBut(owner));
        atOthers.awaitMore(50);
        if (fromEverything) {
            cluster.cutOff(owner);
        } else {
            owner.toControl.cut();
        }
        await().atMost(Duration.ofSeconds(30)).until(() -> !pool.owner().equals(owner.node.id()));
        assertThat(owner.node.isReady()).isFalse();
        atOthers.awaitMore(300);

        cluster.restore();
        atOwner.awaitMore(100);
        assertThat(upstream.peak()).isEqualTo(8);
    }

    @Test
    void aFrozenOwnerWakesUpDeposed() throws Exception {
        TestPool pool = pool(8, "");
        TestCluster.Member owner = cluster.owner(pool);
        Callers atOwner = load(pool, List.of(owner));
        Callers atOthers = load(pool, cluster.allBut(owner));
        atOthers.awaitMore(50);
        owner.process.signal("STOP");
        try {
            Thread.sleep(20_000);
            assertThat(pool.owner()).isNotEqualTo(owner.node.id());
            atOthers.awaitMore(100);
        } finally {
            owner.process.signal("CONT");
        }
        atOwner.awaitMore(200);
        cluster.awaitSettled();
        assertThat(upstream.peak()).isEqualTo(8);
    }

    @Test
    void eitherOfTwoControlPlanesServesAndASecondProcessWithOneIdIsRefused() throws Exception {
        TestPool pool = pool(8, "");
        NthpoolProcess twin = new NthpoolProcess(Node.gateway("a", cluster.controlNode.port()), "gateway");
        opened.push(twin);
        NthpoolProcess spare = new NthpoolProcess(cluster.spareControlNode, "control-plane");
        opened.push(spare);
        Api second = spare.ready().node.api();
        second.patch(pool.path(), "{'paused': true}").expect(200);
        pool.through(cluster.members.get(0).node.port()).get("/").expectRefusal(503, "pool_paused");
        assertThat(second.delete("/nodes/a?force=true").expect(409).text("/code"))
                .isEqualTo("node_alive");
        assertThat(twin.exitCode()).isEqualTo(1);
        assertThat(twin.output().lines()).containsExactly("nthpool: another gateway is running as NTHPOOL_NODE_ID 'a'");

        cluster.control.kill();
        await().until(() -> second.patch(pool.path(), "{'paused': false}").status() == 200);
        pool.through(cluster.members.get(1).node.port()).get("/").expect(200);
    }

    @Test
    void aDatabaseThatLostCommitsGrantsNothing() throws Exception {
        TestPool pool = pool(8, "").through(cluster.members.get(0).node.port());
        cluster.database.query("update ledger set config_version = config_version - 1");
        await().until(() -> cluster.controlNode.metric("nthpool_control_behind") == 1
                && cluster.owner(pool).node.metric("nthpool_failsafe") == 1);
        assertThat(cluster.api
                        .patch(pool.path(), "{'paused': true}")
                        .expect(503)
                        .text("/code"))
                .isEqualTo("database_behind");
        pool.get("/").expect(200);
        cluster.database.query("update ledger set config_version = config_version + 1");
    }

    private void rideThrough(Step begin, Step end) throws Exception {
        TestPool pool = pool(8, "");
        Callers callers = load(pool, cluster.members);
        callers.awaitMore(100);
        try {
            begin.run();
            Thread.sleep(OUTAGE.toMillis());
            assertThat(cluster.members)
                    .allMatch(member -> member.node.isReady() && member.node.metric("nthpool_failsafe") == 1);
            callers.awaitMore(100);
        } finally {
            end.run();
        }
        cluster.awaitSettled();
        assertThat(upstream.peak()).isEqualTo(8);
        pool.edit("{'concurrency': {'max': 9}}");
        await().until(() -> upstream.peak() == 9);
        assertThat(callers.failures).isEmpty();
    }

    private interface Step {
        void run() throws Exception;
    }

    private TestPool pool(int limit, String settings) {
        return cluster.api.pool("t", "p" + pools++, upstream.url(), limit, settings);
    }

    /** POSTs, which nothing may send twice. The entries may change while it runs. */
    private Callers load(TestPool pool, Collection<TestCluster.Member> entries) {
        Callers callers = new Callers(CALLERS, pool.head("POST", "/", "Content-Length: 0"), caller -> {
            List<TestCluster.Member> now = List.copyOf(entries);
            return now.get(caller % now.size()).node.port();
        });
        opened.push(callers);
        return callers;
    }

    private Wire stream(TestPool pool) throws IOException {
        Wire wire = pool.open("GET", "/stream");
        opened.push(wire);
        wire.head().expect(200);
        return wire;
    }
}
