/** Where Nthpool's own parts listen, which no upstream or webhook may be. */
@NullMarked
package io.nthpool.control.listener;

import org.jspecify.annotations.NullMarked;
