package io.nthpool.gateway.cluster;

/** Another gateway that owns a pool, and the epoch that says so. */
public record RemoteOwner(Peer peer, long epoch) {}
