package io.nthpool.control.console;

import io.nthpool.control.api.Paging;
import org.jspecify.annotations.Nullable;

/** Paging, as the console does it. */
final class Lists {
    /** Enough for the choices of a drop-down. */
    static final Paging LONGEST = new Paging("1000", null);

    private static final String ROWS = "25";

    private Lists() {}

    static Paging at(@Nullable String cursor) {
        return new Paging(ROWS, cursor);
    }
}
