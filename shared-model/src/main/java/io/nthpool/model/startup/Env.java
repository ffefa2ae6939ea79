package io.nthpool.model.startup;

import io.nthpool.model.settings.UpstreamUrl;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The {@code NTHPOOL_*} settings of a process. A blank value counts as unset; a bad one is a {@link StartupException}. */
public final class Env {
    private static final int MIN_SECRET_LENGTH = 32;

    private final Map<String, String> values;

    public Env(Map<String, String> values) {
        this.values = Map.copyOf(values);
    }

    /** These settings, with {@code name} set unless it has a value already. */
    public Env withDefault(String name, Supplier<String> value) {
        return optional(name).isPresent() ? this : with(name, value.get());
    }

    public Env with(String name, String value) {
        Map<String, String> extended = new HashMap<>(values);
        extended.put(name, value);
        return new Env(extended);
    }

    public Optional<String> optional(String name) {
        return Optional.ofNullable(values.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    public String required(String name) {
        return optional(name).orElseThrow(() -> new StartupException(name + " is not set"));
    }

    public String secret(String name) {
        String value = required(name);
        if (value.length() < MIN_SECRET_LENGTH) {
            throw new StartupException(name + " must be at least " + MIN_SECRET_LENGTH + " characters long");
        }
        return value;
    }

    public boolean flag(String name) {
        String value = optional(name).orElse("false");
        if (!value.matches("(?i)true|false")) {
            throw new StartupException(name + " must be true or false, not '" + value + "'");
        }
        return Boolean.parseBoolean(value);
    }

    public int number(String name, int fallback, int min, int max) {
        String value = optional(name).orElse(Integer.toString(fallback));
        if (!value.matches("\\d{1,10}") || Long.parseLong(value) < min || Long.parseLong(value) > max) {
            throw new StartupException(
                    "%s must be a whole number from %d to %d, not '%s'".formatted(name, min, max, value));
        }
        return Integer.parseInt(value);
    }

    public InetAddress bind() {
        String value = optional("NTHPOOL_BIND").orElse("127.0.0.1");
        try {
            return InetAddress.getByName(value);
        } catch (UnknownHostException e) {
            throw new StartupException("NTHPOOL_BIND must be an address of this machine, not '" + value + "'", e);
        }
    }

    public String domain() {
        String value = optional("NTHPOOL_DOMAIN").orElse("localhost");
        String domain = value.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
        if (!domain.matches("[a-z0-9-]+(\\.[a-z0-9-]+)*")) {
            throw new StartupException(
                    "NTHPOOL_DOMAIN must be a DNS name such as pools.example.com, not '" + value + "'");
        }
        return domain;
    }

    public int port(Port port) {
        return number(port.setting(), port.fallback(), 1, 65535);
    }

    /** Fails now, with the setting's name, rather than deep in a server's start. */
    public void requireFree(Port... ports) {
        Map<Integer, Port> seen = new HashMap<>();
        for (Port port : ports) {
            int number = port(port);
            Port other = seen.put(number, port);
            if (other != null) {
                throw new StartupException(
                        "%s and %s are both port %d".formatted(other.setting(), port.setting(), number));
            }
            try {
                new ServerSocket(number, 1, bind()).close();
            } catch (IOException e) {
                throw new StartupException(
                        "cannot listen on %s port %d (%s): %s"
                                .formatted(bind().getHostAddress(), number, port.setting(), e.getMessage()),
                        e);
            }
        }
    }

    /** The name of the Spring SSL bundle that a listener uses, if it speaks TLS. */
    public Optional<String> sslBundle(Port port) {
        return optional(port.sslSetting());
    }

    /** Where a listener is reached from this machine. */
    public String url(Port port) {
        boolean tls = sslBundle(port).isPresent();
        String host = bind().isAnyLocalAddress() ? "localhost" : bind().getHostAddress();
        return (tls ? "https://" : "http://") + new UpstreamUrl.Origin(tls, host, port(port)).authority();
    }

    /** Whether something else, such as a mesh, encrypts the links between nodes. */
    public boolean clusterPlaintext() {
        return flag("NTHPOOL_CLUSTER_PLAINTEXT");
    }
}
