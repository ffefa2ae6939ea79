/** Who is signed in to the console, and what keeps other sites from acting as them. */
@NullMarked
package io.nthpool.control.console.session;

import org.jspecify.annotations.NullMarked;
