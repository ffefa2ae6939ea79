package io.nthpool.model.settings;

import java.util.List;

/** Header names that never cross the gateway, and so cannot be set in {@code upstream.headers} either. */
public final class ReservedHeaders {
    public static final String OWN_PREFIX = "x-nthpool-";

    public static final List<String> HOP_BY_HOP = List.of(
            "connection",
            "http2-settings",
            "keep-alive",
            "proxy-authenticate",
            "proxy-authorization",
            "proxy-connection",
            "te",
            "transfer-encoding",
            "upgrade");

    private ReservedHeaders() {}
}
