package io.nthpool.model.settings;

/** What a pool's share of a budget means. */
public enum BudgetMode {
    /** Each pool has its share and no more. */
    FIXED,
    /** A share is a pin, which is never lent. The rest of the limit is float, which any pool may use. */
    AUTO;

    public int floating(int limit, long pinned) {
        return this == AUTO ? (int) Math.max(0, limit - pinned) : 0;
    }
}
