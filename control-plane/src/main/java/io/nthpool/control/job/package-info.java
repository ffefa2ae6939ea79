/** Async jobs as they are stored: taken in, handed to their pool's gateway, ended, read and expired. */
@NullMarked
package io.nthpool.control.job;

import org.jspecify.annotations.NullMarked;
