/** A {@link io.nthpool.gateway.listener.Call} as Spring's {@code ServerWebExchange}, for the filter chain. */
@NullMarked
package io.nthpool.gateway.exchange;

import org.jspecify.annotations.NullMarked;
