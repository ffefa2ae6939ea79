package io.nthpool.gateway.admission;

import io.nthpool.model.settings.Priority;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One key's way into a {@link Gate}: its caps, its running requests and its waiters. Guarded by the gate's lock. */
public final class Lane {
    public static final int NO_CAP = Integer.MAX_VALUE;

    final Gate gate;
    final Map<Priority, Set<Waiter>> waiters = new EnumMap<>(Priority.class);
    int maxRunning = NO_CAP;
    int maxWaiting = NO_CAP;
    int running;
    int runningElsewhere;
    int waiting;

    @Nullable
    Refusal closed;

    public Lane(Gate gate) {
        this.gate = gate;
    }

    boolean hasRoom() {
        return running + runningElsewhere < maxRunning;
    }
}
