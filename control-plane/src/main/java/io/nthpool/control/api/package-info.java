/** What all of the REST API's paths share: bodies, errors, paging, preconditions and its description. */
@NullMarked
package io.nthpool.control.api;

import org.jspecify.annotations.NullMarked;
