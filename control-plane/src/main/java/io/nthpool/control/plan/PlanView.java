package io.nthpool.control.plan;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.nthpool.model.settings.Plan;
import io.swagger.v3.oas.annotations.media.Schema;

public record PlanView(
        @Schema(accessMode = Schema.AccessMode.READ_ONLY) String name,
        @JsonUnwrapped Plan caps) {}
