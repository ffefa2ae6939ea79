package io.nthpool.control.webhook;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** @param secret only in the answer that makes it */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record WebhookView(
        String name,
        String url,
        @Nullable String secret,
        @Nullable Instant oldSecretUntil) {}
