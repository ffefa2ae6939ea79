/** The slots that locks hold on their pool's owner. */
@NullMarked
package io.nthpool.gateway.lock;

import org.jspecify.annotations.NullMarked;
