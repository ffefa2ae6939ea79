package io.nthpool.control.pool;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.nthpool.control.api.ApiException;
import io.nthpool.control.api.Body;
import io.nthpool.control.api.Names;
import io.nthpool.control.api.Problem;
import io.nthpool.model.Json;
import io.nthpool.model.settings.PoolSettings;
import io.nthpool.model.settings.UpstreamUrl;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** All that a user can set on a pool, checked, with its secrets in the clear. */
record PoolDraft(String subdomain, @JsonUnwrapped PoolSettings settings) {
    private static final Body DEFAULTS = Body.of(PoolSettings.DEFAULTS);

    /** Settings of features that this version does not have. Any value but the default would be ignored, so is refused. */
    private static final List<String> DEFAULT_ONLY =
            List.of("upstream.tls", "cache.enabled", "async.mode", "async.webhook", "budget");

    /** @param stored the pool that this replaces, if any */
    static PoolDraft from(Body body, String defaultSubdomain, @Nullable PoolDraft stored) {
        JsonNode subdomain = body.without("name", "host").fields().remove("subdomain");
        HeldHeaders.dropNulls(body);
        PoolSettings settings = body.bind(PoolSettings.class, DEFAULTS);
        refuseUnavailable(settings);
        LimitRules.check(settings);
        UpstreamUrl url = url(settings);
        PoolSettings.Upstream before = stored == null ? null : stored.settings.upstream();
        Map<String, String> headers = HeldHeaders.resolve(settings.upstream().headers(), url.origin(), before);
        return new PoolDraft(
                subdomain(subdomain, defaultSubdomain),
                settings.withUpstream(settings.upstream().url().strip(), headers));
    }

    private static UpstreamUrl url(PoolSettings settings) {
        try {
            return UpstreamUrl.parse(settings.upstream().url());
        } catch (IllegalArgumentException e) {
            throw ApiException.invalid("upstream.url", String.valueOf(e.getMessage()));
        }
    }

    private static String subdomain(@Nullable JsonNode given, String fallback) {
        if (given == null || given.isNull()) {
            return fallback;
        }
        String subdomain = given.isString() ? given.asString().strip().toLowerCase(Locale.ROOT) : "";
        if (!subdomain.equals(fallback)) {
            Names.require("subdomain", subdomain, Names.MAX_LABEL);
        }
        return subdomain;
    }

    private static void refuseUnavailable(PoolSettings settings) {
        JsonNode given = Json.STRICT.valueToTree(settings);
        List<Problem.FieldError> errors = new ArrayList<>();
        for (String field : DEFAULT_ONLY) {
            String pointer = "/" + field.replace('.', '/');
            JsonNode fallback = DEFAULTS.fields().at(pointer);
            if (!given.at(pointer).isMissingNode() && !given.at(pointer).equals(fallback)) {
                errors.add(new Problem.FieldError(
                        field, "must be " + fallback + ": this version does not have the feature"));
            }
        }
        if (!errors.isEmpty()) {
            throw ApiException.invalid(errors);
        }
    }
}
