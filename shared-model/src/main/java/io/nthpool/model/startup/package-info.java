/** A process's own settings, and how a bad one ends start-up. */
@NullMarked
package io.nthpool.model.startup;

import org.jspecify.annotations.NullMarked;
