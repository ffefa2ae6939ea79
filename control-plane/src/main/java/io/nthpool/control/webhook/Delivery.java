package io.nthpool.control.webhook;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One event on its way to a webhook.
 *
 * @param id also its {@code webhook-id} header, the same in every attempt
 * @param attempts the last 20, oldest first
 */
public record Delivery(
        UUID id,
        String type,
        Status status,
        Instant createdAt,
        @Nullable Instant nextAttemptAt,
        List<Attempt> attempts,
        JsonNode payload) {
    public enum Status {
        PENDING,
        DELIVERED,
        FAILED
    }

    /** Has the receiver's status, or why there was none. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Attempt(
            Instant at, @Nullable Integer status, @Nullable String error, long durationMs) {
        boolean succeeded() {
            return status != null && status / 100 == 2;
        }
    }
}
