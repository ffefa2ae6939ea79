package io.nthpool.control.pool;

import io.nthpool.control.api.ApiException;
import io.nthpool.control.api.Names;
import io.nthpool.control.ledger.Entry;
import io.nthpool.model.settings.BudgetMode;
import io.nthpool.model.settings.PoolSettings;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The pools' side of their budgets. Every write holds the ledger's lock, so a sum that was checked stays true. */
@Component
public class Seats {
    private final JdbcClient jdbc;

    Seats(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    record Terms(UUID id, BudgetMode mode, int limit) {}

    /** By pool name. */
    public SortedMap<String, Integer> shares(UUID budget) {
        SortedMap<String, Integer> shares = new TreeMap<>();
        jdbc.sql("select name, (settings -> 'concurrency' ->> 'max')::integer from pool where budget_id = ?")
                .param(budget)
                .query(row -> {
                    shares.put(row.getString(1), row.getInt(2));
                });
        return shares;
    }

    /** Null for a pool that names no budget. */
    @Nullable
    Terms of(UUID tenantId, PoolSettings settings) {
        String name = settings.budget();
        return name == null
                ? null
                : Names.find(
                                name,
                                valid -> jdbc.sql("select id, mode, slots from budget where tenant_id = ? and name = ?")
                                        .params(tenantId, valid)
                                        .query((row, index) -> new Terms(
                                                row.getObject(1, UUID.class),
                                                BudgetMode.valueOf(row.getString(2)),
                                                row.getInt(3)))
                                        .optional())
                        .orElseThrow(() -> ApiException.invalid(
                                "budget", "must be null or the name of one of the tenant's budgets"));
    }

    void requireRoom(Terms budget, String pool, int share) {
        SortedMap<String, Integer> others = shares(budget.id());
        others.remove(pool);
        int room = budget.limit()
                - others.values().stream().mapToInt(Integer::intValue).sum();
        if (share > room) {
            throw ApiException.invalid(
                    "concurrency.max",
                    "must be at most " + room
                            + ": it is the pool's share, and shares cannot sum above the budget's limit of "
                            + budget.limit());
        }
    }

    /** A budget's view includes its shares, so its ETag changes with them. */
    void touch(Entry entry, @Nullable UUID budget) {
        if (budget != null) {
            jdbc.sql("update budget set revision = ? where id = ?")
                    .params(entry.changed(Entry.Kind.BUDGET, budget), budget)
                    .update();
        }
    }
}
