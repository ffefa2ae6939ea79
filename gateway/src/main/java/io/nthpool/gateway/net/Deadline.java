package io.nthpool.gateway.net;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A timeout that is cheap to move. Moving it later only writes a field: the pending timer fires early, sees that, and
 * goes back to sleep. A busy connection thus schedules a timer now and then, not for every request. Confined to its
 * event loop.
 */
public final class Deadline {
    private final EventExecutor loop;
    private final Runnable onExpiry;
    private boolean armed;
    private long due;
    private @Nullable Future<?> timer;
    private long timerDue;

    public Deadline(EventExecutor loop, Runnable onExpiry) {
        this.loop = loop;
        this.onExpiry = onExpiry;
    }

    /** @param nanoTime on the scale of {@link System#nanoTime} */
    public void set(long nanoTime) {
        if (timer == null || nanoTime - timerDue < 0) {
            cancel();
            timerDue = nanoTime;
            timer = loop.schedule(this::check, nanoTime - System.nanoTime(), NANOSECONDS);
        }
        armed = true;
        due = nanoTime;
    }

    public void setIn(Duration delay) {
        set(System.nanoTime() + delay.toNanos());
    }

    /** Disarms it and keeps the timer for the next use. */
    public void suspend() {
        armed = false;
    }

    public void cancel() {
        armed = false;
        if (timer != null) {
            timer.cancel(false);
            timer = null;
        }
    }

    private void check() {
        timer = null;
        if (armed && due - System.nanoTime() > 0) {
            set(due);
        } else if (armed) {
            armed = false;
            onExpiry.run();
        }
    }
}
