/**
 * This node among the others: its config, its lease, and which groups it admits. All state here belongs to one thread,
 * the {@link io.nthpool.gateway.cluster.ClusterThread}, unless it says otherwise.
 */
@NullMarked
package io.nthpool.gateway.cluster;

import org.jspecify.annotations.NullMarked;
