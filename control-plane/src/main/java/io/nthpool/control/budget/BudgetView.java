package io.nthpool.control.budget;

import com.fasterxml.jackson.annotation.JsonUnwrapped;

public record BudgetView(String name, @JsonUnwrapped BudgetSettings settings) {}
