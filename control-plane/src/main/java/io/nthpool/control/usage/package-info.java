/** What tenants have used, for quotas and for the operator's billing. */
@NullMarked
package io.nthpool.control.usage;

import org.jspecify.annotations.NullMarked;
