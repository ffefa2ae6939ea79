package io.nthpool.standalone.support;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Behaviours for a {@link TestUpstream} that has limits of its own. */
public final class Throttling {
    public final AtomicInteger throttled = new AtomicInteger();

    private int working;
    private long windowEnd = System.nanoTime();
    private int left;

    public static String answer(int status, String body, String... headers) {
        return "HTTP/1.1 " + status + " Status\r\n"
                + Arrays.stream(headers).map(header -> header + "\r\n").collect(Collectors.joining())
                + "Content-Length: " + body.length() + "\r\n\r\n" + body;
    }

    /** Takes 20 ms, and answers 429 to whatever comes while it is full. */
    public Consumer<TestUpstream.Visit> refusingAbove(int capacity) {
        return visit -> {
            if (working >= capacity) {
                refuse(visit);
                return;
            }
            working++;
            visit.after(20, () -> {
                working--;
                visit.ok();
            });
        };
    }

    /** Takes 40 ms, and queues whatever comes while it is full. */
    public static Consumer<TestUpstream.Visit> queueingAbove(int capacity) {
        Queue<Long> freeAt = new PriorityQueue<>(Collections.nCopies(capacity, System.nanoTime()));
        return visit -> {
            long now = System.nanoTime();
            long done = Math.max(now, freeAt.remove()) + MILLISECONDS.toNanos(40);
            freeAt.add(done);
            visit.after(NANOSECONDS.toMillis(done - now), visit::ok);
        };
    }

    /** Allows so many in each half second, and says so in OpenAI's header names with bare seconds. */
    public Consumer<TestUpstream.Visit> allowing(int perWindow) {
        return visit -> {
            long now = System.nanoTime();
            if (now - windowEnd >= 0) {
                windowEnd = now + MILLISECONDS.toNanos(500);
                left = perWindow;
            }
            boolean allowed = left > 0;
            left -= allowed ? 1 : 0;
            throttled.addAndGet(allowed ? 0 : 1);
            visit.finish(answer(
                    allowed ? 200 : 429,
                    "",
                    "x-ratelimit-limit-requests: " + perWindow,
                    "x-ratelimit-remaining-requests: " + left,
                    String.format(Locale.ROOT, "x-ratelimit-reset-requests: %.3f", (windowEnd - now) / 1e9 + 0.001)));
        };
    }

    private void refuse(TestUpstream.Visit visit) {
        throttled.incrementAndGet();
        visit.finish(answer(429, "busy"));
    }
}
