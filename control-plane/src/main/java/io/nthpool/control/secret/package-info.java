/** Encryption of secrets at rest. */
@NullMarked
package io.nthpool.control.secret;

import org.jspecify.annotations.NullMarked;
