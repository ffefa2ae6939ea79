package io.nthpool.model.cluster;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A request to become a member.
 *
 * @param supersedes this process's earlier incarnation, which has stopped admitting for good
 * @param exclusive the process holds a lock which proves that no other runs under this id
 */
public record Join(
        Renewal.Node node, long configVersion, @Nullable UUID supersedes, boolean exclusive) {}
