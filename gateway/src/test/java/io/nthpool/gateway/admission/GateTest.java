package io.nthpool.gateway.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GateTest {
    private final FakeClock clock = new FakeClock();
    private boolean lease = true;
    private final Gate gate = new Gate(clock, now -> lease);
    private final Lane lane = new Lane(gate);

    private final class Request {
        Admission state;

        Request(Lane lane, long budgetMillis) {
            state = gate.enter(
                    new Claim(lane, Claim.Rank.NORMAL, clock.now(), budgetMillis * 1_000_000, gate.turn(), 0),
                    decision -> state = decision);
        }

        Refusal refusal() {
            return (Refusal) state;
        }

        void finish() {
            ((Slot) state).release();
        }
    }

    @BeforeEach
    void limitOneDepthTwo() {
        gate.configure(new Gate.Settings(Policy.fixed(1), 2, null, null));
        gate.takeCharge(Gate.Elsewhere.NOTHING);
    }

    @Test
    void aSlotIsReleasedOnlyOnce() {
        Request first = new Request(lane, 1000);
        Request second = new Request(lane, 1000);
        Request third = new Request(lane, 1000);
        first.finish();
        first.finish();
        assertThat(second.state).isInstanceOf(Slot.class);
        assertThat(third.state).isInstanceOf(Waiter.class);
    }

    @Test
    void noSlotIsCheckedBeforeQueueFullAndBothEstimateTheWait() {
        Request slow = new Request(lane, 0);
        clock.advanceMillis(4000);
        slow.finish();
        Stream.generate(() -> new Request(lane, 1000))
                .limit(3)
                .forEach(request -> assertThat(request.state).isNotInstanceOf(Refusal.class));
        assertThat(new Request(lane, 0).refusal())
                .extracting(Refusal::outcome, Refusal::retryAfterSeconds)
                .containsExactly(Outcome.NO_SLOT, 12L);
        assertThat(new Request(lane, 1).refusal())
                .extracting(Refusal::outcome, Refusal::retryAfterSeconds)
                .containsExactly(Outcome.QUEUE_FULL, 12L);
    }

    @Test
    void aQuarantineRefusesThoseWhoCannotOutwaitIt() {
        gate.quarantine(10_000_000_000L);
        assertThat(new Request(lane, 9000).refusal())
                .extracting(Refusal::outcome, Refusal::retryAfterSeconds)
                .containsExactly(Outcome.POOL_UNAVAILABLE, 10L);
        Request patient = new Request(lane, 11_000);
        clock.advanceMillis(9999);
        assertThat(patient.state).isInstanceOf(Waiter.class);
        clock.advanceMillis(1);
        assertThat(patient.state).isInstanceOf(Slot.class);
    }

    @Test
    void theLeaseIsCheckedAtEveryAdmission() {
        Request running = new Request(lane, 0);
        Request waiting = new Request(lane, 5000);
        lease = false;
        running.finish();
        assertThat(waiting.state).isInstanceOf(Waiter.class);
        lease = true;
        gate.takeCharge(Gate.Elsewhere.NOTHING);
        assertThat(waiting.state).isInstanceOf(Slot.class);
    }

    @Test
    void aRequestThatMayNotWaitOutlastsAHandover() {
        gate.standBy();
        Request first = new Request(lane, 0);
        Request second = new Request(lane, 0);
        clock.advanceMillis(500);
        gate.takeCharge(Gate.Elsewhere.NOTHING);
        assertThat(first.state).isInstanceOf(Slot.class);
        assertThat(second.state).isEqualTo(Decision.Reroute.INSTANCE);
    }

    @Test
    void withNoOwnerTheWaitEndsAsUnavailable() {
        gate.standBy();
        Request request = new Request(lane, 3000);
        clock.advanceMillis(3000);
        assertThat(request.refusal().outcome()).isEqualTo(Outcome.POOL_UNAVAILABLE);
    }

    @Test
    void aRequestRoutedBeforeAMoveIsNotStrandedAfterIt() {
        Claim stale = new Claim(lane, Claim.Rank.NORMAL, clock.now(), 1_000_000_000, gate.turn(), 0);
        gate.standBy();
        assertThat(gate.enter(stale, decision -> {})).isEqualTo(Decision.Reroute.INSTANCE);
    }

    @Test
    void anEarlierOwnersRequestsCountAgainstThePoolAndTheKey() {
        gate.configure(new Gate.Settings(Policy.fixed(3), 5, null, null));
        gate.cap(lane, 2, Lane.NO_CAP);
        gate.takeCharge(new Gate.Elsewhere(2, Map.of(lane, 2)));
        Request capped = new Request(lane, 1000);
        Lane other = new Lane(gate);
        assertThat(capped.state).isInstanceOf(Waiter.class);
        assertThat(new Request(other, 0).state).isInstanceOf(Slot.class);
        assertThat(new Request(other, 0).state).isInstanceOf(Refusal.class);
        gate.takeCharge(new Gate.Elsewhere(1, Map.of(lane, 1)));
        assertThat(capped.state).isInstanceOf(Slot.class);
    }
}
