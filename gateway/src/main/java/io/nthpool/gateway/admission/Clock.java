package io.nthpool.gateway.admission;

/** Monotonic time and timers, so that tests can own both. */
public interface Clock {
    /** Nanoseconds from an arbitrary origin. Only differences mean anything. */
    long now();

    /** Runs the task later, on any thread but never within this call, and returns what cancels it. */
    Runnable schedule(long delayNanos, Runnable task);
}
