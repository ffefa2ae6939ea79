/** Signed requests: their check, and the memory that keeps them from being replayed. */
@NullMarked
package io.nthpool.gateway.signature;

import org.jspecify.annotations.NullMarked;
