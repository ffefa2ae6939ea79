/** Who is calling, and what they may do. */
@NullMarked
package io.nthpool.control.access;

import org.jspecify.annotations.NullMarked;
