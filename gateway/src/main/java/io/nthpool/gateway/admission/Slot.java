package io.nthpool.gateway.admission;

/** The right to have one request open to the upstream. Whoever gets it must release it. */
public final class Slot implements Decision {
    final Lane lane;
    private final long grantedAt;
    /** Guarded by the gate's lock. */
    boolean released;

    Slot(Lane lane, long grantedAt) {
        this.lane = lane;
        this.grantedAt = grantedAt;
    }

    /** On the gate's clock. */
    public long grantedAt() {
        return grantedAt;
    }

    /** Safe from any thread. Only the first call counts. */
    public void release() {
        lane.gate.release(this);
    }
}
