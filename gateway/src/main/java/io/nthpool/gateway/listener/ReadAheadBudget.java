package io.nthpool.gateway.listener;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the bytes that waiting requests' bodies take up, for the node and for each tenant within it.
 *
 * <p>Reading ahead stops at a quarter of the capacity. The rest is for the bytes that arrive with each new request's
 * head, which cannot be left unread; when that is used up too, requests with a body cannot wait.
 */
public final class ReadAheadBudget {
    private final @Nullable ReadAheadBudget node;
    private final long capacity;
    private final AtomicLong used = new AtomicLong();

    public ReadAheadBudget(long capacity) {
        this(null, capacity);
    }

    private ReadAheadBudget(@Nullable ReadAheadBudget node, long capacity) {
        this.node = node;
        this.capacity = capacity;
    }

    public ReadAheadBudget forTenant() {
        return new ReadAheadBudget(this, capacity / 4 * 3);
    }

    public long used() {
        return used.get();
    }

    boolean allowsMore() {
        return used.get() < capacity / 4 && (node == null || node.allowsMore());
    }

    boolean isExhausted() {
        return used.get() >= capacity || (node != null && node.isExhausted());
    }

    void add(long bytes) {
        used.addAndGet(bytes);
        if (node != null) {
            node.add(bytes);
        }
    }
}
