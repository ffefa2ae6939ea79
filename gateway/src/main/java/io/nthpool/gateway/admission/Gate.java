package io.nthpool.gateway.admission;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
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
 * <p>The monitor of the pool's {@link Group} guards the gate's fields and those of its lanes, waiters and slots. Waiters'
 * callbacks run after it is released, on the thread that made the decision, and must neither block nor throw.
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
    private final Share share;
    private final AtomicLong turn = new AtomicLong();

    private volatile Settings settings = new Settings(Policy.fixed(0), 0, null, null);
    private volatile boolean countsTokens;

    /** @param leaseHolds asked with the time at every admission */
    public Gate(Clock clock, LongPredicate leaseHolds) {
        this.clock = clock;
        this.leaseHolds = leaseHolds;
        this.governor = new Governor(clock);
        this.rules = new WaitingRules(queue, governor);
        this.alarm = new Alarm(clock, () -> change(this::dispatchLocked));
        this.share = new Share(this, new Group(clock));
    }

    /** @param closed what every request is told, waiters included; null while the pool is open */
    public record Settings(
            Policy policy,
            int maxDepth,
            @Nullable Refusal closed,
            @Nullable Seat seat) {
        @Nullable
        Group budget() {
            return seat == null ? null : seat.budget();
        }
    }

    /** A place in a budget. */
    public record Seat(Group budget, int pin) {}

    /** Requests that earlier owners still have running. */
    public record Elsewhere(int running, Map<Lane, Integer> byLane) {
        public static final Elsewhere NOTHING = new Elsewhere(0, Map.of());
    }

    /** @param departed requests of pools that have left this one's budget, which it still counts */
    public record Load(
            int running, int runningElsewhere, int waiting, int limit, boolean owned, int floatHeld, int departed) {}

    /** Changes whenever requests that were routed here earlier should be routed again. */
    public long turn() {
        return turn.get();
    }

    /** Whether claims need an estimate of their tokens. */
    public boolean countsTokens() {
        return countsTokens;
    }

    /** The callback is used only if a {@link Waiter} is returned, and may run before this call returns. */
    public Admission enter(Claim claim, Consumer<Decision> callback) {
        return share.locked(() -> enterLocked(claim, callback));
    }

    /** Counts work that an earlier owner admitted, whatever the limit. */
    public Slot occupy(Lane lane) {
        return share.locked(() -> slotLocked(lane, 0, clock.now()));
    }

    /**
     * Running requests stay counted, and waiters keep their places and their budgets. One thread makes all such calls,
     * since a change of budget takes two locks.
     */
    public void configure(Settings changed) {
        Group before = share.group();
        Group after = Objects.equals(changed.budget(), settings.budget())
                ? before
                : Objects.requireNonNullElseGet(changed.budget(), () -> new Group(clock));
        change(() -> {
            synchronized (after) {
                settings = changed;
                governor.configure(changed.policy(), clock.now());
                countsTokens = governor.rate.countsTokens();
                List<Waiter> decided =
                        changed.closed() == null ? new ArrayList<>() : queue.decide(queue.waiters(), changed.closed());
                if (!after.equals(before)) {
                    share.moveTo(after);
                    decided.addAll(before.wakeAll());
                }
                share.setPin(
                        changed.seat() == null ? Share.NO_PIN : changed.seat().pin());
                return thenDispatchLocked(decided);
            }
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
            return thenDispatchLocked(queue.decide(
                    lane.waiters.values().stream().flatMap(Set::stream).toList(), refusal));
        });
    }

    /** Admits from now on, while the lease holds. Call it again when the count falls or a lapsed lease is back. */
    public void takeCharge(Elsewhere stillRunning) {
        change(() -> {
            share.setOwned(true, stillRunning).forEach(queue::refresh);
            return share.group().wakeAll();
        });
    }

    /** Admits nothing from now on, and sends the waiters, oldest first, to be routed again. */
    public void standBy() {
        change(() -> {
            turn.incrementAndGet();
            share.setOwned(false, Elsewhere.NOTHING).forEach(queue::refresh);
            return queue.decide(queue.waiters(), Decision.Reroute.INSTANCE);
        });
    }

    /** What the next owner should start from. Final once the gate stands by. */
    public Legacy legacy() {
        return share.locked(() -> governor.legacy(clock.now()));
    }

    /** Comes before {@link #takeCharge}. */
    public void inherit(Legacy legacy) {
        change(() -> {
            governor.inherit(legacy, clock.now());
            return List.of();
        });
    }

    /** Admits nothing for this long. 0 ends a quarantine. */
    public void quarantine(long nanos) {
        change(() -> {
            rules.quarantine(nanos, clock.now());
            return watchQuarantineLocked();
        });
    }

    public Load load() {
        return share.locked(() -> new Load(
                share.running,
                share.elsewhere.running(),
                queue.callers(),
                Math.min(governor.limit(), share.group().ceiling(share)),
                share.owned,
                share.floatHeld(),
                share.group().departed()));
    }

    public Readings readings() {
        return share.locked(() -> governor.readings(clock.now()));
    }

    public int running(Lane lane) {
        return share.locked(() -> lane.running);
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
            governor.observe(slot, feedback, share.open() - 1, now);
            countsTokens = governor.rate.countsTokens();
            return thenDispatchLocked(rules.refuseHopeless(now));
        });
    }

    void release(Slot slot) {
        List<Group> earlier = new ArrayList<>(0);
        change(() -> {
            if (slot.released) {
                return List.of();
            }
            slot.released = true;
            earlier.addAll(share.ended(slot));
            slot.lane.running--;
            long now = clock.now();
            governor.rate.release(slot, now);
            rules.slotHeldFor(now - slot.grantedAt());
            queue.refresh(slot.lane);
            return dispatchLocked();
        });
        earlier.forEach(Group::departedRequestEnded);
    }

    boolean withdraw(Waiter waiter) {
        AtomicBoolean removed = new AtomicBoolean();
        change(() -> {
            waiter.stopTimer();
            removed.set(queue.remove(waiter));
            // A large request that leaves may have been holding back small ones.
            return dispatchLocked();
        });
        return removed.get();
    }

    /** Tells the group whether the next waiter needs only its room. If it needs time, sets the alarm. */
    void offerLocked() {
        Waiter next = queue.peek();
        long now = next == null ? 0 : clock.now();
        long wait = next != null && hasSlotLocked(governor.target(), now) ? rules.nanosUntilOpen(next.claim, now) : -1;
        share.group().setReady(share, wait == 0);
        if (wait > 0) {
            alarm.ringIn(wait, now);
        }
    }

    void grantNextLocked(long now, List<Waiter> granted) {
        Waiter next = queue.peek();
        if (next != null && mayGoLocked(next.claim, governor.target(), now)) {
            queue.serve(next);
            next.decision = grantLocked(next.claim, now);
            granted.add(next);
        }
        offerLocked();
    }

    List<Waiter> endGraceLocked() {
        return inChargeLocked(clock.now())
                ? queue.decide(queue.waitersOnGrace(), Decision.Reroute.INSTANCE)
                : List.of();
    }

    private Admission enterLocked(Claim claim, Consumer<Decision> callback) {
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
        if (noPlace != null && (inCharge || queue.callers() >= (long) settings.maxDepth() + governor.limit())) {
            return isSparedLocked(claim, now) ? grantLocked(claim, now) : noPlace;
        }
        boolean onGrace = !inCharge && (noPlace != null || claim.budgetNanos() < HANDOVER_GRACE_NANOS);
        Waiter waiter = new Waiter(claim, callback, onGrace);
        queue.add(waiter);
        long deadline =
                onGrace ? claim.arrivedAt() + Math.max(claim.budgetNanos(), HANDOVER_GRACE_NANOS) : claim.deadline();
        waiter.cancelTimeout = clock.schedule(deadline - now, () -> expire(waiter));
        offerLocked();
        if (share.ready && share.group().hasRoom(share)) {
            // The time of the waiter ahead has come, and its alarm may be yet to be set.
            alarm.ringIn(0, now);
        }
        return waiter;
    }

    private void expire(Waiter waiter) {
        change(() -> {
            long now = clock.now();
            if (!queue.remove(waiter)) {
                return List.of();
            }
            waiter.decision = isSparedLocked(waiter.claim, now)
                    ? grantLocked(waiter.claim, now)
                    : inChargeLocked(now) ? WaitingRules.TIMED_OUT : Refusal.NO_OWNER;
            return thenDispatchLocked(List.of(waiter));
        });
    }

    private List<Waiter> watchQuarantineLocked() {
        long left = rules.quarantineLeft(clock.now());
        share.setQuarantined(left > 0);
        if (left > 0) {
            clock.schedule(left, () -> change(this::watchQuarantineLocked));
        }
        return dispatchLocked();
    }

    /** Makes a change under the lock, then tells the waiters that it decided on. */
    private void change(Supplier<List<Waiter>> change) {
        share.locked(change).forEach(Waiter::announce);
    }

    private boolean inChargeLocked(long now) {
        return share.group().isOwned() && leaseHolds.test(now);
    }

    private boolean hasSlotLocked(int limit, long now) {
        return share.open() < limit && inChargeLocked(now);
    }

    private boolean mayGoLocked(Claim claim, int limit, long now) {
        return hasSlotLocked(limit, now)
                && share.group().hasRoom(share)
                && claim.lane().hasRoom()
                && rules.nanosUntilOpen(claim, now) == 0;
    }

    /** Whether only a measurement stands in its way, for which nobody is refused. */
    private boolean isSparedLocked(Claim claim, long now) {
        return governor.target() < governor.limit() && mayGoLocked(claim, governor.limit(), now);
    }

    private List<Waiter> dispatchLocked() {
        offerLocked();
        return share.group().dispatch();
    }

    private List<Waiter> thenDispatchLocked(List<Waiter> decided) {
        return decided.isEmpty()
                ? dispatchLocked()
                : Stream.concat(decided.stream(), dispatchLocked().stream()).toList();
    }

    private Slot grantLocked(Claim claim, long now) {
        Slot slot = slotLocked(claim.lane(), claim.tokens(), now);
        governor.rate.charge(slot, now);
        return slot;
    }

    private Slot slotLocked(Lane lane, long tokens, long now) {
        Slot slot = new Slot(lane, tokens, share.open() + 1, now);
        share.started(slot);
        lane.running++;
        queue.refresh(lane);
        return slot;
    }
}
