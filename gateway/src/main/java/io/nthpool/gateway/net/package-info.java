/** Netty plumbing that the callers' side and the upstreams' side share. */
@NullMarked
package io.nthpool.gateway.net;

import org.jspecify.annotations.NullMarked;
