/**
 * The web console's pages. Each calls the REST API's own handlers, so it has their validation, audit and wait for
 * gateways. Such a call passes no interceptor, so a page must itself stand behind the tenant wall: it names its tenant
 * by a {@code {tenant}} path variable or is {@code @OperatorOnly}, and only a POST changes anything.
 */
@NullMarked
package io.nthpool.control.console;

import org.jspecify.annotations.NullMarked;
