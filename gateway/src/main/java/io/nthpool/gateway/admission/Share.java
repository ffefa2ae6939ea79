package io.nthpool.gateway.admission;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** One pool's part in its {@link Group}: its pin, and what it has open. Guarded by the group's lock. */
final class Share {
    static final int NO_PIN = Integer.MAX_VALUE;

    final Gate gate;

    // The group sums these, so they change only through the methods below.
    int pin = NO_PIN;
    int running;
    Gate.Elsewhere elsewhere = Gate.Elsewhere.NOTHING;
    boolean owned;
    boolean quarantined;

    // The group's own.
    boolean ready;
    long turn;

    /** Changed only while the old and the new group are both locked. */
    private volatile Group group;

    private int moves;
    private final List<Debt> debts = new ArrayList<>(0);

    /** Requests that were running when the pool left a group, which goes on counting them. */
    private static final class Debt {
        final Group group;
        final int upToMove;
        int left;

        Debt(Group group, int upToMove, int left) {
            this.group = group;
            this.upToMove = upToMove;
            this.left = left;
        }
    }

    Share(Gate gate, Group first) {
        this.gate = gate;
        this.group = first;
        first.add(this);
    }

    Group group() {
        return group;
    }

    /** Runs under the lock of whichever group the pool is in. */
    <T> T locked(Supplier<T> work) {
        while (true) {
            Group seen = group;
            synchronized (seen) {
                if (seen.equals(group)) {
                    return work.get();
                }
            }
        }
    }

    int open() {
        return running + elsewhere.running();
    }

    long abovePin() {
        return (long) open() - pin;
    }

    int floatHeld() {
        return (int) Math.max(0, abovePin());
    }

    void moveTo(Group next) {
        group.remove(this);
        if (running > 0) {
            debts.add(new Debt(group, moves, running));
        }
        moves++;
        group = next;
        next.add(this);
    }

    void started(Slot slot) {
        slot.move = moves;
        change(() -> running++);
    }

    /** Returns the earlier groups that must be told, once the lock is free. */
    List<Group> ended(Slot slot) {
        change(() -> running--);
        if (debts.isEmpty()) {
            return List.of();
        }
        List<Debt> owed =
                debts.stream().filter(debt -> slot.move <= debt.upToMove).toList();
        owed.forEach(debt -> debt.left--);
        debts.removeIf(debt -> debt.left == 0);
        return owed.stream().map(debt -> debt.group).toList();
    }

    void setPin(int slots) {
        change(() -> pin = slots);
    }

    void setQuarantined(boolean is) {
        change(() -> quarantined = is);
    }

    /** Returns the lanes whose counts may have changed. */
    Set<Lane> setOwned(boolean is, Gate.Elsewhere stillRunning) {
        Set<Lane> lanes = new HashSet<>(elsewhere.byLane().keySet());
        lanes.addAll(stillRunning.byLane().keySet());
        lanes.forEach(lane -> lane.runningElsewhere = stillRunning.byLane().getOrDefault(lane, 0));
        change(() -> {
            owned = is;
            elsewhere = stillRunning;
        });
        return lanes;
    }

    private void change(Runnable change) {
        group.tally(this, -1);
        change.run();
        group.tally(this, 1);
    }
}
