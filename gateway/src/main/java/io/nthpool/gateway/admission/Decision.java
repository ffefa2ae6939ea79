package io.nthpool.gateway.admission;

/** A request's one final answer from a {@link Gate}. */
public sealed interface Decision extends Admission permits Slot, Refusal, Decision.Reroute {
    /** Who owns the pool has changed since the request was sent to this gate. It must ask again. */
    enum Reroute implements Decision {
        INSTANCE
    }
}
