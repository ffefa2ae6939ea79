package io.nthpool.model.node;

import java.time.Instant;
import java.util.List;

/** What a pool's gateway reports about it. */
public record PoolLoad(int inFlight, int queued, int limit, List<LimitChange> limitChanges) {
    public record LimitChange(Instant at, int from, int to, String reason) {}
}
