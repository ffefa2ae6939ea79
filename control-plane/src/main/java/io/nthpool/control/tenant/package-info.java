/** Tenants and their tokens. */
@NullMarked
package io.nthpool.control.tenant;

import org.jspecify.annotations.NullMarked;
