package io.nthpool.model.startup;

/** The listeners, each with its port setting and its TLS setting. */
public enum Port {
    GATEWAY(8080),
    API(8081),
    GATEWAY_METRICS(8082),
    API_METRICS(8083),
    PEER(8084);

    private final int fallback;

    Port(int fallback) {
        this.fallback = fallback;
    }

    public String setting() {
        return "NTHPOOL_" + name() + "_PORT";
    }

    public String sslSetting() {
        return "NTHPOOL_" + name() + "_SSL_BUNDLE";
    }

    int fallback() {
        return fallback;
    }
}
