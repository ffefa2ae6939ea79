package io.nthpool.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nthpool.standalone.support.Stack;
import io.nthpool.standalone.support.TestPool;
import io.nthpool.standalone.support.TestUpstream;
import io.nthpool.standalone.support.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A test with an upstream of its own, run once at the pool's owner and once across the hop. */
@ParameterizedClass
@EnumSource(Stack.Entry.class)
@Timeout(120)
abstract class SocketScenario {
    final TestUpstream upstream = new TestUpstream();
    private final List<Wire> wires = new ArrayList<>();

    @Parameter
    Stack.Entry entry;

    TestPool pool(int limit) {
        return pool(limit, "");
    }

    TestPool pool(int limit, String settings) {
        return Stack.enter(Stack.API.pool("shared", Stack.uniqueName(), upstream.url(), limit, settings), entry);
    }

    Wire start(TestPool pool, String method, String target, String... headers) throws IOException {
        Wire wire = pool.open(method, target, headers);
        wires.add(wire);
        return wire;
    }

    /** Returns once the request is in the queue. */
    Wire enqueue(TestPool pool, String target, String... headers) throws IOException {
        int before = queued(pool);
        Wire wire = start(pool, "GET", target, headers);
        awaitQueued(pool, before + 1);
        return wire;
    }

    static int queued(TestPool pool) {
        return Stack.metric("nthpool_queue_depth", "pool=" + pool.name());
    }

    static void awaitQueued(TestPool pool, int count) {
        await().untilAsserted(() -> assertThat(queued(pool)).isEqualTo(count));
    }

    @AfterEach
    void nothingIsLeftBehind() throws IOException {
        for (Wire wire : wires) {
            wire.close();
        }
        upstream.close();
        Stack.assertAtRest();
    }
}
