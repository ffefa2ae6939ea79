/** Locks as they are stored, so that they outlive the gateway that granted them. */
@NullMarked
package io.nthpool.control.lock;

import org.jspecify.annotations.NullMarked;
