/** Pools, their keys and their status. */
@NullMarked
package io.nthpool.control.pool;

import org.jspecify.annotations.NullMarked;
