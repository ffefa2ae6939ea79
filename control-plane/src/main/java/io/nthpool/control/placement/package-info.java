/** The stored owner of each group. */
@NullMarked
package io.nthpool.control.placement;

import org.jspecify.annotations.NullMarked;
