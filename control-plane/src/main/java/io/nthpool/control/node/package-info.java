/** Gateways: their leases, their config streams, and the operator's view of them. */
@NullMarked
package io.nthpool.control.node;

import org.jspecify.annotations.NullMarked;
