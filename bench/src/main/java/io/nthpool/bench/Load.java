package io.nthpool.bench;

/**
 * What callers send.
 *
 * @param script Lua for wrk, such as a body or a pause between requests
 */
record Load(int connections, String path, String script, Protocol protocol) {
    enum Protocol {
        HTTP,
        HTTPS,
        /** Under TLS, with eight streams on each connection. */
        HTTP_2
    }

    static final Load SMALL = get("/");

    static Load get(String path) {
        return new Load(64, path, "", Protocol.HTTP);
    }

    static Load post(String path, int bytes) {
        return get(path).with("wrk.method = 'POST'; wrk.body = string.rep('x', " + bytes + ")");
    }

    Load from(int callers) {
        return new Load(callers, path, script, protocol);
    }

    Load with(String lua) {
        return new Load(connections, path, script + lua + "\n", protocol);
    }

    Load header(String name, String value) {
        return with("wrk.headers['%s'] = '%s'".formatted(name, value));
    }

    Load over(Protocol other) {
        return new Load(connections, path, script, other);
    }
}
