/** Capacity budgets: several pools under one limit. */
@NullMarked
package io.nthpool.control.budget;

import org.jspecify.annotations.NullMarked;
