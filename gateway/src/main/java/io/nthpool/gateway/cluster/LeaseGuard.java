package io.nthpool.gateway.cluster;

import java.util.function.LongPredicate;

/** The end of this node's lease, for any thread to check against {@link System#nanoTime}. */
public final class LeaseGuard implements LongPredicate {
    private volatile long end = System.nanoTime();

    @Override
    public boolean test(long nanoTime) {
        return end - nanoTime > 0;
    }

    boolean holds() {
        return test(System.nanoTime());
    }

    /** Returns whether the lease had run out, however briefly, before this call. */
    boolean endAt(long millis) {
        long previous = end;
        end = millis * 1_000_000;
        return previous - System.nanoTime() <= 0;
    }
}
