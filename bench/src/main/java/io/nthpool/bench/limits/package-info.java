/** Nthpool's real admission core beside other learning limits, against simulated upstreams in seeded virtual time. */
@NullMarked
package io.nthpool.bench.limits;

import org.jspecify.annotations.NullMarked;
