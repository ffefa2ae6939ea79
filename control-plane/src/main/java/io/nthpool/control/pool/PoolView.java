package io.nthpool.control.pool;

import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.nthpool.model.settings.PoolSettings;
import io.swagger.v3.oas.annotations.media.Schema;

/** A pool as the API shows it, with the values of its upstream headers masked. */
@JsonPropertyOrder({"name", "subdomain", "host"})
public record PoolView(
        @Schema(accessMode = Schema.AccessMode.READ_ONLY) String name,
        @Schema(description = "By default <pool>--<tenant>") String subdomain,
        @Schema(accessMode = Schema.AccessMode.READ_ONLY) String host,
        @JsonUnwrapped PoolSettings settings) {}
