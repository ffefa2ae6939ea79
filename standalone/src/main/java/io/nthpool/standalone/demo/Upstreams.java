package io.nthpool.standalone.demo;

import io.nthpool.standalone.demo.SampleUpstream.Reply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** The servers behind the demo's pools, each of which takes overload in its own way, and the webhook's receiver. */
public final class Upstreams implements AutoCloseable {
    private static final Wave THROTTLES_ABOVE = new Wave(4, 10, Duration.ofSeconds(90));
    private static final int LEGACY_WORKERS = 5;

    final SampleUpstream llm = new SampleUpstream(0, working -> new Reply(200, around(700), around(300)));

    final SampleUpstream throttling = new SampleUpstream(
            0, working -> working > THROTTLES_ABOVE.now() ? Reply.refusal(429) : Reply.okAfter(around(400)));

    final SampleUpstream legacy = new SampleUpstream(
            0, working -> Reply.okAfter(around(200 * Math.max(working, LEGACY_WORKERS) / LEGACY_WORKERS)));

    /** Fails now and then, so that the delivery log has retries to show. */
    final SampleUpstream receiver = new SampleUpstream(
            0, working -> ThreadLocalRandom.current().nextInt(12) == 0 ? Reply.refusal(503) : Reply.okAfter(10));

    @Override
    public void close() {
        List.of(llm, throttling, legacy, receiver).forEach(SampleUpstream::close);
    }

    private static int around(int mean) {
        return (int) (mean * ThreadLocalRandom.current().nextDouble(0.8, 1.2));
    }
}
