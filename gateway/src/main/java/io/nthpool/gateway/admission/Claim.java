package io.nthpool.gateway.admission;

import io.nthpool.model.settings.Priority;

/**
 * A request for a slot.
 *
 * @param arrivedAt when it reached its first gateway, on this gate's clock
 * @param budgetNanos how long after that it may still be waiting
 * @param turn the gate's {@link Gate#turn()} from before the request was routed to it
 */
public record Claim(Lane lane, Priority priority, long arrivedAt, long budgetNanos, long turn) {}
