package io.nthpool.gateway.admission;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pool's slots and queue on one node. On a node that does not own the pool the gate stands by: it admits nothing,
 * and holds the requests that have no owner to go to.
 *
 * <p>Two things hold whenever the lock is free. No slot was granted at or above the limit, earlier owners' requests
 * counted. And if the gate admits and a slot is free, every waiter is held back by its own lane's cap; this is why a
 * newcomer who finds a free slot may take it without looking at the queue.
 *
 * <p>The gate's monitor guards its fields and those of its lanes, waiters and slots. Waiters' callbacks run after it is
 * released, on the thread that made the decision, and must neither block nor throw.
 */
public final class Gate {
    /** Even a request that may not wait is given this long to outlast a change of owner. */
    static final long HANDOVER_GRACE_NANOS = Duration.ofSeconds(1).toNanos();

    private static final Refusal TIMED_OUT =
            Outcome.QUEUE_TIMEOUT.because("No slot became free within the wait budget");
    private static final Refusal NO_OWNER =
            Outcome.POOL_UNAVAILABLE.because("No gateway could take charge of the pool within the wait budget", 5);

    private final Clock clock;
    private final LongPredicate leaseHolds;
    private final FairQueue queue = new FairQueue();
    private final Pace pace = new Pace();
    private Settings settings = new Settings(0, 0, null);
    private int running;
    private boolean owned;
    private Elsewhere elsewhere = Elsewhere.NOTHING;
    private final AtomicLong turn = new AtomicLong();
    private boolean quarantined;
    private long quarantineEnd;
    private Runnable cancelQuarantineTimer = () -> {};

    /** @param leaseHolds asked with the time at every admission */
    public Gate(Clock clock, LongPredicate leaseHolds) {
        this.clock = clock;
        this.leaseHolds = leaseHolds;
    }

    /** @param closed what every request is told, waiters included; null while the pool is open */
    public record Settings(
            int limit, int maxDepth, @Nullable Refusal closed) {}

    /** Requests that earlier owners still have running. */
    public record Elsewhere(int running, Map<Lane, Integer> byLane) {
        public static final Elsewhere NOTHING = new Elsewhere(0, Map.of());
    }

    public record Load(int running, int runningElsewhere, int waiting, int limit, boolean owned) {}

    /** Changes whenever requests that were routed here earlier should be routed again. */
    public long turn() {
        return turn.get();
    }

    /** The callback is used only if a {@link Waiter} is returned, and may run before this call returns. */
    public synchronized Admission enter(Claim claim, Consumer<Decision> callback) {
        Lane lane = claim.lane();
        Refusal shut = settings.closed() != null ? settings.closed() : lane.closed;
        if (shut != null) {
            return shut;
        }
        long now = clock.now();
        if (mayGrantLocked(now) && lane.hasRoom()) {
            return grantLocked(lane, now);
        }
        if (claim.turn() != turn.get()) {
            return Decision.Reroute.INSTANCE;
        }
        long left = claim.arrivedAt() + claim.budgetNanos() - now;
        Refusal noPlace = refusalToWaitLocked(claim, left, now);
        boolean inCharge = inChargeLocked(now);
        if (!inCharge) {
            left = Math.max(left, claim.arrivedAt() + HANDOVER_GRACE_NANOS - now);
        }
        if (noPlace != null && (inCharge || queue.size() >= (long) settings.maxDepth() + settings.limit())) {
            return noPlace;
        }
        Waiter waiter = new Waiter(
                claim, callback, noPlace != null || (!inCharge && claim.budgetNanos() < HANDOVER_GRACE_NANOS));
        queue.add(waiter);
        waiter.cancelTimeout = clock.schedule(left, () -> expire(waiter));
        return waiter;
    }

    /** Running requests stay counted, and waiters keep their places and their budgets. */
    public void configure(Settings changed) {
        change(() -> {
            settings = changed;
            return changed.closed() == null ? dispatchLocked() : decideLocked(queue.waiters(), changed.closed());
        });
    }

    public void cap(Lane lane, int maxRunning, int maxWaiting) {
        change(() -> {
            lane.maxRunning = maxRunning;
            lane.maxWaiting = maxWaiting;
            queue.refresh(lane);
            return dispatchLocked();
        });
    }

    /** Refuses the lane's waiters, and all who come after. Its running requests finish. */
    public void close(Lane lane, Refusal refusal) {
        change(() -> {
            lane.closed = refusal;
            return decideLocked(
                    lane.waiters.values().stream().flatMap(Set::stream).toList(), refusal);
        });
    }

    /** Admits from now on, while the lease holds. Call it again when the count falls or a lapsed lease is back. */
    public void takeCharge(Elsewhere stillRunning) {
        change(() -> {
            owned = true;
            countLocked(stillRunning);
            List<Waiter> decided = new ArrayList<>(dispatchLocked());
            if (inChargeLocked(clock.now())) {
                decided.addAll(decideLocked(queue.waitersOnGrace(), Decision.Reroute.INSTANCE));
            }
            return decided;
        });
    }

    /** Admits nothing from now on, and sends the waiters, oldest first, to be routed again. */
    public void standBy() {
        change(() -> {
            owned = false;
            turn.incrementAndGet();
            countLocked(Elsewhere.NOTHING);
            return decideLocked(queue.waiters(), Decision.Reroute.INSTANCE);
        });
    }

    /** Admits nothing for this long. 0 ends a quarantine. */
    public void quarantine(long nanos) {
        change(() -> {
            cancelQuarantineTimer.run();
            quarantined = nanos > 0;
            long end = clock.now() + nanos;
            quarantineEnd = end;
            cancelQuarantineTimer = quarantined ? clock.schedule(nanos, () -> endQuarantine(end)) : () -> {};
            return dispatchLocked();
        });
    }

    public synchronized Load load() {
        return new Load(running, elsewhere.running(), queue.size(), settings.limit(), owned);
    }

    public synchronized int running(Lane lane) {
        return lane.running;
    }

    void release(Slot slot) {
        change(() -> {
            if (slot.released) {
                return List.of();
            }
            slot.released = true;
            running--;
            slot.lane.running--;
            pace.record(clock.now() - slot.grantedAt());
            queue.refresh(slot.lane);
            return dispatchLocked();
        });
    }

    synchronized boolean withdraw(Waiter waiter) {
        waiter.stopTimer();
        return queue.remove(waiter);
    }

    private void expire(Waiter waiter) {
        change(() -> decideLocked(List.of(waiter), inChargeLocked(clock.now()) ? TIMED_OUT : NO_OWNER));
    }

    private void endQuarantine(long end) {
        change(() -> {
            quarantined &= quarantineEnd != end;
            return dispatchLocked();
        });
    }

    /** Makes a change under the lock, then tells the waiters that it decided on. */
    private void change(Supplier<List<Waiter>> change) {
        List<Waiter> decided;
        synchronized (this) {
            decided = change.get();
        }
        decided.forEach(Waiter::announce);
    }

    private boolean inChargeLocked(long now) {
        return owned && leaseHolds.test(now);
    }

    private boolean mayGrantLocked(long now) {
        return running + elsewhere.running() < settings.limit() && !quarantined && inChargeLocked(now);
    }

    private List<Waiter> dispatchLocked() {
        if (queue.size() == 0) {
            return List.of();
        }
        long now = clock.now();
        List<Waiter> granted = new ArrayList<>(1);
        while (mayGrantLocked(now)) {
            Waiter next = queue.poll();
            if (next == null) {
                break;
            }
            next.decision = grantLocked(next.lane, now);
            granted.add(next);
        }
        return granted;
    }

    private Slot grantLocked(Lane lane, long now) {
        running++;
        lane.running++;
        queue.refresh(lane);
        return new Slot(lane, now);
    }

    private List<Waiter> decideLocked(List<Waiter> waiters, Decision decision) {
        List<Waiter> decided = new ArrayList<>();
        for (Waiter waiter : waiters) {
            if (queue.remove(waiter)) {
                waiter.decision = decision;
                decided.add(waiter);
            }
        }
        return decided;
    }

    private void countLocked(Elsewhere stillRunning) {
        Set<Lane> lanes = new HashSet<>(elsewhere.byLane().keySet());
        lanes.addAll(stillRunning.byLane().keySet());
        elsewhere = stillRunning;
        for (Lane lane : lanes) {
            lane.runningElsewhere = stillRunning.byLane().getOrDefault(lane, 0);
            queue.refresh(lane);
        }
    }

    private @Nullable Refusal refusalToWaitLocked(Claim claim, long left, long now) {
        if (quarantined && quarantineEnd - now > left) {
            return Outcome.POOL_UNAVAILABLE.because(
                    "The pool's gateway was lost, and the upstream may still be working on its requests",
                    Pace.wholeSeconds(quarantineEnd - now));
        }
        if (claim.budgetNanos() == 0) {
            return tooMany(Outcome.NO_SLOT, "No slot is free, and the request may not wait");
        }
        if (queue.size() >= settings.maxDepth()) {
            return tooMany(Outcome.QUEUE_FULL, "The pool's queue is full (queue.maxDepth)");
        }
        if (claim.lane().waiting >= claim.lane().maxWaiting) {
            return tooMany(Outcome.QUEUE_FULL, "This key's share of the queue is full (maxQueueDepth)");
        }
        return left <= 0 ? TIMED_OUT : null;
    }

    private Refusal tooMany(Outcome outcome, String message) {
        return outcome.because(message, pace.secondsToServe(queue.size() + 1, settings.limit()));
    }
}
