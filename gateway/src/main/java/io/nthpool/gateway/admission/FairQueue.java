package io.nthpool.gateway.admission;

import static java.util.Objects.requireNonNull;

import io.nthpool.model.settings.Priority;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The order of service: by priority, then lanes in turn, then first come, first served.
 *
 * <p>For each priority, {@code turns} holds exactly the lanes that have a waiter of that priority and room to run it. A
 * lane at its own cap is thus never scanned past, and every operation costs the same at any depth. Not thread-safe.
 */
final class FairQueue {
    private final Map<Priority, Set<Lane>> turns = new EnumMap<>(Priority.class);
    private final Set<Waiter> all = new LinkedHashSet<>();
    private final Set<Waiter> onGrace = new LinkedHashSet<>();

    int size() {
        return all.size();
    }

    /** A copy, oldest first. */
    List<Waiter> waiters() {
        return List.copyOf(all);
    }

    List<Waiter> waitersOnGrace() {
        return List.copyOf(onGrace);
    }

    void add(Waiter waiter) {
        all.add(waiter);
        if (waiter.onGrace) {
            onGrace.add(waiter);
        }
        waiter.lane.waiting++;
        waiter.lane
                .waiters
                .computeIfAbsent(waiter.priority, priority -> new LinkedHashSet<>())
                .add(waiter);
        refresh(waiter.lane);
    }

    /** False if the waiter has left already. */
    boolean remove(Waiter waiter) {
        if (!all.remove(waiter)) {
            return false;
        }
        onGrace.remove(waiter);
        Lane lane = waiter.lane;
        lane.waiting--;
        Set<Waiter> line = requireNonNull(lane.waiters.get(waiter.priority));
        line.remove(waiter);
        if (line.isEmpty()) {
            lane.waiters.remove(waiter.priority);
            turns(waiter.priority).remove(lane);
        }
        return true;
    }

    /** Takes out the waiter whose turn it is, and sends its lane to the back. */
    @Nullable
    Waiter poll() {
        for (Map.Entry<Priority, Set<Lane>> turn : turns.entrySet()) {
            Set<Lane> lanes = turn.getValue();
            if (!lanes.isEmpty()) {
                Lane lane = lanes.iterator().next();
                Waiter waiter = requireNonNull(lane.waiters.get(turn.getKey()))
                        .iterator()
                        .next();
                lanes.remove(lane);
                lanes.add(lane);
                remove(waiter);
                return waiter;
            }
        }
        return null;
    }

    /** Must follow every change to a lane's cap or running count. */
    void refresh(Lane lane) {
        if (lane.waiting == 0) {
            return;
        }
        for (Priority priority : lane.waiters.keySet()) {
            if (lane.hasRoom()) {
                turns(priority).add(lane);
            } else {
                turns(priority).remove(lane);
            }
        }
    }

    private Set<Lane> turns(Priority priority) {
        return turns.computeIfAbsent(priority, unused -> new LinkedHashSet<>());
    }
}
