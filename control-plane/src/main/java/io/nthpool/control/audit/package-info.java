/** Who changed what, and when. */
@NullMarked
package io.nthpool.control.audit;

import org.jspecify.annotations.NullMarked;
