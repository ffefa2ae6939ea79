/** A gateway node: its settings, its wiring, its start and its drain. */
@NullMarked
package io.nthpool.gateway;

import org.jspecify.annotations.NullMarked;
