/** Plans, which cap what a tenant may set and use. */
@NullMarked
package io.nthpool.control.plan;

import org.jspecify.annotations.NullMarked;
