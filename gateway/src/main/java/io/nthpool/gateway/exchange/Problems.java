package io.nthpool.gateway.exchange;

import io.netty.handler.codec.DateFormatter;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.admission.Refusal;
import io.nthpool.model.Json;
import java.time.Instant;
import java.util.Date;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;

/** Writes a refusal as {@code application/problem+json}. */
public final class Problems {
    public static final String ERROR_HEADER = "X-Nthpool-Error";

    private Problems() {}

    /** @param error what the OpenAI and Anthropic SDKs print */
    record Problem(String title, int status, String detail, String code, String message, SdkError error) {}

    record SdkError(String message, String type, String code) {}

    static Mono<Void> write(ServerHttpResponse response, Refusal refusal) {
        Outcome outcome = refusal.outcome();
        HttpStatus status = HttpStatus.valueOf(outcome.status());
        response.setStatusCode(status);
        HttpHeaders headers = response.getHeaders();
        headers.set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        headers.set(HttpHeaders.DATE, DateFormatter.format(Date.from(Instant.now())));
        headers.set(ERROR_HEADER, outcome.code());
        if (refusal.retryAfterSeconds() > 0) {
            headers.set(HttpHeaders.RETRY_AFTER, Long.toString(refusal.retryAfterSeconds()));
        }
        if (outcome == Outcome.REQUEST_TIMEOUT || outcome == Outcome.QUOTA_EXCEEDED) {
            headers.set("x-should-retry", "false");
        }
        String message = refusal.message();
        String code = outcome.code();
        Problem body = new Problem(
                status.getReasonPhrase(), status.value(), message, code, message, new SdkError(message, code, code));
        return response.writeWith(Mono.just(response.bufferFactory().wrap(Json.STRICT.writeValueAsBytes(body))));
    }
}
