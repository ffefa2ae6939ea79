package io.nthpool.gateway.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.nthpool.gateway.admission.Gate;
import io.nthpool.gateway.admission.Lane;
import io.nthpool.gateway.admission.Legacy;
import io.nthpool.gateway.config.Catalog;
import io.nthpool.gateway.config.LiveKey;
import io.nthpool.gateway.config.LivePool;
import io.nthpool.model.cluster.Placement;
import io.nthpool.model.node.ConfigUpdate;
import io.nthpool.model.node.PoolLoad;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts placements into force: each pool's gate takes charge or stands by, and its requests learn where to go. */
final class Ownership {
    private final Catalog catalog;
    private final Peers peers;
    private final Map<UUID, Group> groups = new HashMap<>();
    private final Set<Group> owned = new HashSet<>();
    private final Set<Group> handingOver = new HashSet<>();
    private final Map<LivePool, RemoteOwner> remoteOwners = new ConcurrentHashMap<>();
    private UUID self = UUID.randomUUID();

    private volatile int ownedCount;
    private final LongAdder moves = new LongAdder();

    static final class Group {
        final UUID id;
        final LivePool pool;
        final Map<UUID, PeerApi.Remainder> remainders = new HashMap<>(0);
        Placement placement = Placement.NOWHERE;

        long placedAt;

        @Nullable
        PoolLoad acknowledgedLoad;

        PoolLoad.@Nullable Learned storedLearning;
        /** The epoch in which this node is in charge, or 0. */
        long chargeEpoch;

        PeerApi.@Nullable Bequest bequest;

        Group(UUID id, LivePool pool) {
            this.id = id;
            this.pool = pool;
        }
    }

    Ownership(Catalog catalog, Peers peers) {
        this.catalog = catalog;
        this.peers = peers;
    }

    /** Null if this node owns the pool, or its owner cannot be reached. Safe from any thread. */
    @Nullable
    RemoteOwner remoteOwner(LivePool pool) {
        RemoteOwner owner = remoteOwners.get(pool);
        return owner != null && owner.peer().isReachable() ? owner : null;
    }

    /** This node's incarnation. */
    UUID self() {
        return self;
    }

    /** Gives up all that the old incarnation owned. */
    void become(UUID incarnation) {
        self = incarnation;
        reviewAll();
    }

    /** Follows the catalog's handling of the same update. */
    void apply(ConfigUpdate update) {
        for (UUID id : update.snapshot() ? List.copyOf(groups.keySet()) : update.removed()) {
            if (catalog.pool(id) == null && groups.containsKey(id)) {
                forget(groups.remove(id));
            }
        }
        for (ConfigUpdate.GroupConfig config : update.groups()) {
            Group group = groups.computeIfAbsent(config.id(), id -> new Group(id, requireNonNull(catalog.pool(id))));
            Placement placement = config.placement();
            if (placement.epoch() != group.placement.epoch()) {
                group.acknowledgedLoad = null;
                group.placedAt = ClusterThread.millis();
                if (self.equals(placement.owner()) && group.placement.epoch() > 0) {
                    moves.increment();
                }
            }
            group.placement = placement;
            group.storedLearning = config.learned();
            group.remainders.values().removeIf(remainder -> remainder.report().epoch() < placement.epoch());
            group.pool.gate().quarantine(MILLISECONDS.toNanos(config.quarantineMs()));
            review(group);
        }
    }

    void receive(PeerApi.Handover handover) {
        handover.groups().forEach((id, remainder) -> {
            Group group = groups.get(id);
            if (group != null) {
                PeerApi.Remainder before = group.remainders.get(handover.from());
                if (!group.remainders
                                .merge(handover.from(), remainder, PeerApi.Remainder::orLater)
                                .equals(before)
                        && owned.contains(group)) {
                    review(group);
                }
            }
        });
    }

    void reviewAll() {
        groups.values().forEach(this::review);
    }

    Set<Group> owned() {
        return owned;
    }

    /** Groups that this node no longer owns, and that still count it among their earlier owners. */
    Set<Group> handingOver() {
        return handingOver;
    }

    int ownedCount() {
        return ownedCount;
    }

    long moves() {
        return moves.sum();
    }

    private void review(Group group) {
        Placement placement = group.placement;
        boolean mine = self.equals(placement.owner());
        mark(owned, group, mine);
        mark(handingOver, group, placement.draining().contains(self));
        ownedCount = owned.size();
        // The route changes before the gate's turn does, so that no request can miss both.
        Peer peer = peers.get(placement.owner());
        remoteOwners.compute(
                group.pool, (pool, before) -> peer == null ? null : new RemoteOwner(peer, placement.epoch()));
        OptionalInt elsewhere = placement.runningElsewhere(earlier -> {
            PeerApi.Remainder remainder = group.remainders.get(earlier);
            return remainder == null ? null : remainder.report();
        });
        if (mine && elsewhere.isPresent()) {
            if (group.chargeEpoch != placement.epoch()) {
                group.chargeEpoch = placement.epoch();
                group.bequest = null;
                legacyFor(group).ifPresent(group.pool.gate()::inherit);
            }
            group.pool.gate().takeCharge(new Gate.Elsewhere(elsewhere.getAsInt(), byLane(group)));
        } else {
            group.pool.gate().standBy();
            if (group.chargeEpoch != 0) {
                group.bequest =
                        new PeerApi.Bequest(group.chargeEpoch, group.pool.gate().legacy());
                group.chargeEpoch = 0;
            }
        }
    }

    /** Only the owner just before this one knows the buckets. Empty for a new pool, whose buckets are full. */
    private static Optional<Legacy> legacyFor(Group group) {
        return group.remainders.values().stream()
                .flatMap(remainder -> Stream.ofNullable(remainder.bequest()))
                .max(Comparator.comparingLong(PeerApi.Bequest::epoch))
                .map(PeerApi.Bequest::legacy)
                .or(() -> Optional.ofNullable(group.storedLearning).map(Legacy::emptyHanded));
    }

    private Map<Lane, Integer> byLane(Group group) {
        Map<Lane, Integer> running = new HashMap<>();
        for (UUID earlier : group.placement.draining()) {
            requireNonNull(group.remainders.get(earlier)).byKey().forEach((id, count) -> {
                LiveKey key = catalog.key(id);
                if (key != null) {
                    running.merge(key.lane(), count, Integer::sum);
                }
            });
        }
        return running;
    }

    private void forget(Group group) {
        owned.remove(group);
        handingOver.remove(group);
        remoteOwners.remove(group.pool);
        ownedCount = owned.size();
    }

    private static void mark(Set<Group> set, Group group, boolean member) {
        if (member) {
            set.add(group);
        } else {
            set.remove(group);
        }
    }
}
