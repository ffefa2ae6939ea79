package io.nthpool.gateway.admission;

import java.time.Instant;

/** Monotonic time and timers, so that tests can own both. */
public interface Clock {
    /** Nanoseconds from an arbitrary origin. Only differences mean anything. */
    long now();

    /** Runs the task later, on any thread but never within this call, and returns what cancels it. */
    Runnable schedule(long delayNanos, Runnable task);

    /** The same, for the few timers whose lateness would cost throughput. */
    default Runnable scheduleExactly(long delayNanos, Runnable task) {
        return schedule(delayNanos, task);
    }

    /** Only for telling users when something happened. */
    default Instant wallTime() {
        return Instant.EPOCH.plusNanos(now());
    }
}
