/** What a console handler answers with, and what its templates format values with. */
@NullMarked
package io.nthpool.control.console.view;

import org.jspecify.annotations.NullMarked;
