/** The control plane: stateless, so any number may run against one database. */
@NullMarked
package io.nthpool.control;

import org.jspecify.annotations.NullMarked;
