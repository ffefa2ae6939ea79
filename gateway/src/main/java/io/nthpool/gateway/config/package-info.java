/** The tenants, pools and keys in force on this node. */
@NullMarked
package io.nthpool.gateway.config;

import org.jspecify.annotations.NullMarked;
