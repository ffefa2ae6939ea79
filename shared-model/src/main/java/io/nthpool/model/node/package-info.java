/** Messages between a gateway and the control plane. */
@NullMarked
package io.nthpool.model.node;

import org.jspecify.annotations.NullMarked;
