package io.nthpool.control.console;

import static java.util.Objects.requireNonNull;

import io.nthpool.control.ledger.Writes;
import org.springframework.http.ResponseEntity;

/** Unwraps what the API's handlers return. */
final class Answers {
    private Answers() {}

    static <T> T read(ResponseEntity<T> answer) {
        return requireNonNull(answer.getBody());
    }

    static <T> T written(ResponseEntity<Writes.Stored<T>> answer) {
        return requireNonNull(read(answer).thing());
    }
}
