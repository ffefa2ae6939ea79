package io.nthpool.gateway.admission;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The order of service: retries, then by priority, then lanes in turn, then first come, first served.
 *
 * <p>For each rank, {@code turns} holds exactly the lanes that have a waiter of that rank and room to run it. A
 * lane at its own cap is thus never scanned past, and every operation costs the same at any depth. Not thread-safe.
 */
final class FairQueue {
    private final Map<Claim.Rank, Set<Lane>> turns = new EnumMap<>(Claim.Rank.class);
    private final Set<Waiter> all = new LinkedHashSet<>();
    private final Set<Waiter> onGrace = new LinkedHashSet<>();
    private int jobs;
    private boolean jobsTurn;

    /** Waiters that are not jobs. */
    int callers() {
        return all.size() - jobs;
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
        count(waiter, 1);
        waiter.lane
                .waiters
                .computeIfAbsent(waiter.claim.rank(), rank -> new LinkedHashSet<>())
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
        count(waiter, -1);
        Set<Waiter> line = requireNonNull(lane.waiters.get(waiter.claim.rank()));
        line.remove(waiter);
        if (line.isEmpty()) {
            lane.waiters.remove(waiter.claim.rank());
            turns(waiter.claim.rank()).remove(lane);
        }
        return true;
    }

    /** Whose turn it is. */
    @Nullable
    Waiter peek() {
        if (all.isEmpty()) {
            return null;
        }
        boolean skipLow = jobsTurn && jobs > 0 && !turns(Claim.Rank.JOB).isEmpty();
        for (Map.Entry<Claim.Rank, Set<Lane>> turn : turns.entrySet()) {
            if (!turn.getValue().isEmpty() && !(skipLow && turn.getKey() == Claim.Rank.LOW)) {
                return turn.getKey() == Claim.Rank.JOB
                        ? oldestJob(turn.getValue())
                        : first(turn.getValue().iterator().next(), turn.getKey());
            }
        }
        return null;
    }

    /** Whether a newcomer of this rank would be overtaking someone. */
    boolean hasAnyBefore(Claim.Rank rank) {
        Waiter first = peek();
        return first != null && first.claim.rank().compareTo(rank) <= 0;
    }

    /** Takes out the waiter whose turn it is, and sends its lane to the back. */
    void serve(Waiter waiter) {
        Set<Lane> lanes = turns(waiter.claim.rank());
        lanes.remove(waiter.lane);
        lanes.add(waiter.lane);
        remove(waiter);
        jobsTurn = waiter.claim.rank() == Claim.Rank.LOW || (jobsTurn && waiter.claim.rank() != Claim.Rank.JOB);
    }

    /** Takes out those of the waiters that are still here, with this as their decision. */
    List<Waiter> decide(List<Waiter> waiters, Decision decision) {
        List<Waiter> decided = new ArrayList<>();
        for (Waiter waiter : waiters) {
            if (remove(waiter)) {
                waiter.decision = decision;
                decided.add(waiter);
            }
        }
        return decided;
    }

    /** Must follow every change to a lane's cap or running count. */
    void refresh(Lane lane) {
        if (lane.waiters.isEmpty()) {
            return;
        }
        for (Claim.Rank rank : lane.waiters.keySet()) {
            if (lane.hasRoom()) {
                turns(rank).add(lane);
            } else {
                turns(rank).remove(lane);
            }
        }
    }

    private Set<Lane> turns(Claim.Rank rank) {
        return turns.computeIfAbsent(rank, unused -> new LinkedHashSet<>());
    }

    private void count(Waiter waiter, int change) {
        if (waiter.claim.rank() == Claim.Rank.JOB) {
            jobs += change;
        } else {
            waiter.lane.waiting += change;
        }
    }

    private static Waiter first(Lane lane, Claim.Rank rank) {
        return requireNonNull(lane.waiters.get(rank)).iterator().next();
    }

    /** Keys do not take turns with their jobs. Only a few are ever here, so the lanes can be walked. */
    private static Waiter oldestJob(Set<Lane> lanes) {
        return lanes.stream()
                .map(lane -> first(lane, Claim.Rank.JOB))
                .min((one, other) -> Long.signum(one.claim.arrivedAt() - other.claim.arrivedAt()))
                .orElseThrow();
    }
}
