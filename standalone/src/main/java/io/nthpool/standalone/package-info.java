/** The {@code nthpool} command. */
@NullMarked
package io.nthpool.standalone;

import org.jspecify.annotations.NullMarked;
