/** Counts what each key uses, and what is left of each tenant's monthly quota. */
@NullMarked
package io.nthpool.gateway.usage;

import org.jspecify.annotations.NullMarked;
