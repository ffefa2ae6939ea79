package io.nthpool.control.api;

import org.springframework.http.ResponseEntity;

/**
 * A thing as it is stored.
 *
 * @param revision its ETag
 * @param created whether the call that returned it made it
 */
public record Revised<T>(T view, long revision, boolean created) {
    public Revised(T view, long revision) {
        this(view, revision, false);
    }

    public ResponseEntity<T> answer() {
        return ResponseEntity.ok().eTag(Long.toString(revision)).body(view);
    }
}
