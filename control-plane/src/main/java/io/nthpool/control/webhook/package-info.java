/** Webhooks: their settings and secrets, and the delivery of events to them. */
@NullMarked
package io.nthpool.control.webhook;

import org.jspecify.annotations.NullMarked;
