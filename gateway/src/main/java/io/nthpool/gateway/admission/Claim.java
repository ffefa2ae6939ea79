package io.nthpool.gateway.admission;

import io.nthpool.model.settings.Priority;

/**
 * A request for a slot.
 *
 * @param arrivedAt when it reached its first gateway, on this gate's clock
 * @param budgetNanos how long after that it may still be waiting
 * @param turn the gate's {@link Gate#turn()} from before the request was routed to it
 * @param tokens how many it is expected to use
 * @param retry whether it has been admitted before, and so goes to the head of the queue, however full that is
 */
public record Claim(
        Lane lane, Priority priority, long arrivedAt, long budgetNanos, long turn, long tokens, boolean retry) {
    public Claim(Lane lane, Priority priority, long arrivedAt, long budgetNanos, long turn) {
        this(lane, priority, arrivedAt, budgetNanos, turn, 0, false);
    }

    Rank rank() {
        return retry
                ? Rank.RETRY
                : switch (priority) {
                    case HIGH -> Rank.HIGH;
                    case NORMAL -> Rank.NORMAL;
                    case LOW -> Rank.LOW;
                };
    }

    long deadline() {
        return arrivedAt + budgetNanos;
    }

    /** In the order of service. */
    enum Rank {
        RETRY,
        HIGH,
        NORMAL,
        LOW
    }
}
