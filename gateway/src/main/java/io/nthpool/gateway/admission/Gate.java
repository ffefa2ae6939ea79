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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pool's slots, rate gate and queue on one node. On a node that does not own the pool the gate stands by: it admits
 * nothing, and holds the requests that have no owner to go to.
 *
 * <p>Two things hold whenever the lock is free. No slot was granted at or above the limit, earlier owners' requests
 * counted. And if the gate admits and a slot is free, either every waiter is held back by its own lane's cap, or the one
 * whose turn it is waits for its rate allowance and the alarm is set for that.
 *
 * <p>The gate's monitor guards its fields and those of its lanes, waiters and slots. Waiters' callbacks run after it is
 * released, on the thread that made the decision, and must neither block nor throw.
 */
public final class Gate {
    /** Even a request that may not wait is given this long to outlast a change of owner. */
    private static final long HANDOVER_GRACE_NANOS = Duration.ofSeconds(1).toNanos();

    private final Clock clock;
    private final LongPredicate leaseHolds;
    private final FairQueue queue = new FairQueue();
    private final Governor governor;
    private final WaitingRules rules;
    private final Alarm alarm;
    private final AtomicLong turn = new AtomicLong();
    private Settings settings = new Settings(0, 0, null);
    private int running;
    private boolean owned;
    private Elsewhere elsewhere = Elsewhere.NOTHING;
    private volatile boolean countsTokens;

    /** @param leaseHolds asked with the time at every admission */
    public Gate(Clock clock, LongPredicate leaseHolds) {
        this.clock = clock;
        this.leaseHolds = leaseHolds;
        this.governor = new Governor(clock);
        this.rules = new WaitingRules(queue, governor);
        this.alarm = new Alarm(clock, () -> change(this::dispatchLocked));
    }

    /** @param closed what every request is told, waiters included; null while the pool is open */
    public record Settings(
            Policy policy, int maxDepth, @Nullable Refusal closed) {
        public Settings(int limit, int maxDepth, @Nullable Refusal closed) {
            this(Policy.fixed(limit), maxDepth, closed);
        }
    }

    /** Requests that earlier owners still have running. */
    public record Elsewhere(int running, Map<Lane, Integer> byLane) {
        public static final Elsewhere NOTHING = new Elsewhere(0, Map.of());
    }

    public record Load(int running, int runningElsewhere, int waiting, int limit, boolean owned) {}

    /** Changes whenever requests that were routed here earlier should be routed again. */
    public long turn() {
        return turn.get();
    }

    /** Whether claims need an estimate of their tokens. */
    public boolean countsTokens() {
        return countsTokens;
    }

    /** The callback is used only if a {@link Waiter} is returned, and may run before this call returns. */
    public synchronized Admission enter(Claim claim, Consumer<Decision> callback) {
        Refusal shut = settings.closed() != null ? settings.closed() : claim.lane().closed;
        if (shut != null) {
            return shut;
        }
        long now = clock.now();
        if (mayGoLocked(claim, governor.target(), now) && !queue.hasAnyBefore(claim.rank())) {
            return grantLocked(claim, now);
        }
        if (claim.turn() != turn.get()) {
            return Decision.Reroute.INSTANCE;
        }
        Refusal noPlace = rules.objection(claim, settings.maxDepth(), now);
        boolean inCharge = inChargeLocked(now);
        if (noPlace != null && (inCharge || queue.size() >= (long) settings.maxDepth() + governor.limit())) {
            return isSparedLocked(claim, now) ? grantLocked(claim, now) : noPlace;
        }
        boolean onGrace = !inCharge && (noPlace != null || claim.budgetNanos() < HANDOVER_GRACE_NANOS);
        Waiter waiter = new Waiter(claim, callback, onGrace);
        queue.add(waiter);
        long deadline =
                onGrace ? claim.arrivedAt() + Math.max(claim.budgetNanos(), HANDOVER_GRACE_NANOS) : claim.deadline();
        waiter.cancelTimeout = clock.schedule(deadline - now, () -> expire(waiter));
        setAlarmLocked(now);
        return waiter;
    }

    /** Running requests stay counted, and waiters keep their places and their budgets. */
    public void configure(Settings changed) {
        change(() -> {
            settings = changed;
            governor.configure(changed.policy(), clock.now());
            countsTokens = governor.rate.countsTokens();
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
            return thenDispatchLocked(decideLocked(
                    lane.waiters.values().stream().flatMap(Set::stream).toList(), refusal));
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

    /** What the next owner should start from. Final once the gate stands by. */
    public synchronized Legacy legacy() {
        return governor.legacy(clock.now());
    }

    /** Comes before {@link #takeCharge}. */
    public synchronized void inherit(Legacy legacy) {
        governor.inherit(legacy, clock.now());
    }

    /** Admits nothing for this long. 0 ends a quarantine. */
    public void quarantine(long nanos) {
        change(() -> {
            rules.quarantine(nanos, clock.now());
            return dispatchLocked();
        });
    }

    public synchronized Load load() {
        return new Load(running, elsewhere.running(), queue.size(), governor.limit(), owned);
    }

    public synchronized Readings readings() {
        return governor.readings(clock.now());
    }

    public synchronized int running(Lane lane) {
        return lane.running;
    }

    boolean leaseHolds(long now) {
        return leaseHolds.test(now);
    }

    void report(Slot slot, Feedback feedback) {
        change(() -> {
            if (slot.reported || slot.released) {
                return List.of();
            }
            slot.reported = true;
            long now = clock.now();
            governor.observe(slot, feedback, running + elsewhere.running() - 1, now);
            countsTokens = governor.rate.countsTokens();
            List<Waiter> decided = new ArrayList<>();
            rules.hopeless(now).forEach((waiter, refusal) -> decided.addAll(decideLocked(List.of(waiter), refusal)));
            return thenDispatchLocked(decided);
        });
    }

    void release(Slot slot) {
        change(() -> {
            if (slot.released) {
                return List.of();
            }
            slot.released = true;
            running--;
            slot.lane.running--;
            long now = clock.now();
            governor.rate.release(slot, now);
            rules.slotHeldFor(now - slot.grantedAt());
            queue.refresh(slot.lane);
            return dispatchLocked();
        });
    }

    boolean withdraw(Waiter waiter) {
        boolean removed;
        synchronized (this) {
            waiter.stopTimer();
            removed = queue.remove(waiter);
        }
        // A large request that leaves may have been holding back small ones.
        change(this::dispatchLocked);
        return removed;
    }

    private void expire(Waiter waiter) {
        change(() -> {
            long now = clock.now();
            if (!queue.remove(waiter)) {
                return List.of();
            }
            waiter.decision = isSparedLocked(waiter.claim, now)
                    ? grantLocked(waiter.claim, now)
                    : inChargeLocked(now) ? WaitingRules.TIMED_OUT : WaitingRules.NO_OWNER;
            return thenDispatchLocked(List.of(waiter));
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

    private boolean mayGoLocked(Claim claim, int limit, long now) {
        return running + elsewhere.running() < limit
                && claim.lane().hasRoom()
                && inChargeLocked(now)
                && rules.nanosUntilOpen(claim, now) == 0;
    }

    /** Whether only a measurement stands in its way, for which nobody is refused. */
    private boolean isSparedLocked(Claim claim, long now) {
        return governor.target() < governor.limit() && mayGoLocked(claim, governor.limit(), now);
    }

    private List<Waiter> dispatchLocked() {
        if (queue.size() == 0) {
            return List.of();
        }
        long now = clock.now();
        List<Waiter> granted = new ArrayList<>(1);
        for (Waiter next = queue.peek();
                next != null && mayGoLocked(next.claim, governor.target(), now);
                next = queue.peek()) {
            queue.serve(next);
            next.decision = grantLocked(next.claim, now);
            granted.add(next);
        }
        setAlarmLocked(now);
        return granted;
    }

    private List<Waiter> thenDispatchLocked(List<Waiter> decided) {
        return decided.isEmpty()
                ? dispatchLocked()
                : Stream.concat(decided.stream(), dispatchLocked().stream()).toList();
    }

    /** With no slot free, the next release looks again. */
    private void setAlarmLocked(long now) {
        Waiter next = running + elsewhere.running() < governor.target() && inChargeLocked(now) ? queue.peek() : null;
        if (next != null) {
            alarm.ringIn(rules.nanosUntilOpen(next.claim, now), now);
        }
    }

    private Slot grantLocked(Claim claim, long now) {
        running++;
        claim.lane().running++;
        queue.refresh(claim.lane());
        Slot slot = new Slot(claim.lane(), claim.tokens(), running + elsewhere.running(), now);
        governor.rate.charge(slot, now);
        return slot;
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
}
