/** The limit and the queue. Pure Java: no framework, no socket, no real clock. */
@NullMarked
package io.nthpool.gateway.admission;

import org.jspecify.annotations.NullMarked;
