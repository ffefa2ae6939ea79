/** Settings as users write them, with their allowed ranges. */
@NullMarked
package io.nthpool.model.settings;

import org.jspecify.annotations.NullMarked;
