package io.nthpool.gateway.filter;

import io.nthpool.gateway.admission.Claim;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.config.Catalog;
import io.nthpool.gateway.config.LiveKey;
import java.util.UUID;

/**
 * Who is asking and on what terms, as settled by the first gateway that a request reached.
 *
 * @param arrivedAt on this node's clock
 * @param protocol the caller's HTTP version
 * @param epoch that the last gateway routed by, or {@link #FROM_CALLER}
 */
record Ticket(LiveKey key, Claim.Rank rank, long arrivedAt, long budgetNanos, String protocol, long epoch, Asks asks) {
    static final long FROM_CALLER = -1;

    /** For the hop. Time travels as a duration, since nodes share no clock. */
    String encode(long routedByEpoch, long configVersion) {
        return key.id() + " " + rank + " " + (System.nanoTime() - arrivedAt) + " " + budgetNanos + " " + protocol + " "
                + routedByEpoch + " " + configVersion + " " + asks.encode();
    }

    /** @param now when the hop reached this node */
    static Ticket decode(String text, Catalog catalog, long now) throws Refused {
        String[] fields = text.split(" ", 8);
        LiveKey key = catalog.key(UUID.fromString(fields[0]));
        if (key == null) {
            throw new Refused(
                    catalog.version() < Long.parseLong(fields[6])
                            ? Outcome.POOL_UNAVAILABLE.because("The pool's gateway has not received this key yet", 1)
                            : Catalog.REVOKED);
        }
        return new Ticket(
                key,
                Claim.Rank.valueOf(fields[1]),
                now - Long.parseLong(fields[2]),
                Long.parseLong(fields[3]),
                fields[4],
                Long.parseLong(fields[5]),
                Asks.decode(fields[7]));
    }
}
