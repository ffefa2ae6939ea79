/** Reads what upstreams and LLM calls say about limits and usage. Anything malformed counts as not said. */
@NullMarked
package io.nthpool.gateway.quota;

import org.jspecify.annotations.NullMarked;
