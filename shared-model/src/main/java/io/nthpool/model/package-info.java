/** What the control plane and the gateways must agree on. No Spring. */
@NullMarked
package io.nthpool.model;

import org.jspecify.annotations.NullMarked;
