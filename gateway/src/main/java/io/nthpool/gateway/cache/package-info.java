/** The response cache: what may be stored and looked up, its memory, and the merging of misses. */
@NullMarked
package io.nthpool.gateway.cache;

import org.jspecify.annotations.NullMarked;
