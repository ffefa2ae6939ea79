package io.nthpool.gateway.config;

import inet.ipaddr.IPAddress;
import io.nthpool.gateway.listener.ReadAheadBudget;
import java.util.List;

/** A tenant on this node. It outlives edits. */
public final class LiveTenant {
    private final String name;
    private final ReadAheadBudget readAhead;
    private volatile List<IPAddress> allowedNetworks = List.of();

    LiveTenant(String name, ReadAheadBudget readAhead) {
        this.name = name;
        this.readAhead = readAhead;
    }

    public String name() {
        return name;
    }

    public ReadAheadBudget readAhead() {
        return readAhead;
    }

    List<IPAddress> allowedNetworks() {
        return allowedNetworks;
    }

    /** Returns whether that changed anything. */
    boolean allow(List<IPAddress> networks) {
        boolean changed = !networks.equals(allowedNetworks);
        allowedNetworks = networks;
        return changed;
    }
}
