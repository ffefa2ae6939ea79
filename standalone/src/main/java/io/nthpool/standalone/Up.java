package io.nthpool.standalone;

import io.nthpool.control.ControlPlane;
import io.nthpool.gateway.Gateway;
import io.nthpool.model.Credentials;
import io.nthpool.model.settings.UpstreamUrl;
import io.nthpool.model.startup.Env;
import io.nthpool.model.startup.Port;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Supplier;

/** {@code nthpool up}: all three parts in one process, started in order and stopped in reverse. */
final class Up {
    private static final String ADMIN_TOKEN_FILE = "admin-token";

    private Up() {}

    /**
     * @param env with the generated secrets
     * @param tokenFile where the operator's token is, unless it was given as a setting
     */
    record Running(Env env, Optional<Path> tokenFile) {
        /** A shell command that prints the operator's token. */
        String tokenCommand() {
            return tokenFile
                    .map(file -> "cat '" + file.toString().replace("'", "'\\''") + "'")
                    .orElse("printenv NTHPOOL_ADMIN_TOKEN");
        }
    }

    /** What is done once all is ready. The parts stop when it returns. */
    interface Use {
        void of(Running running) throws InterruptedException;
    }

    static void run(Env given, StopSignal stop) throws IOException, InterruptedException {
        run(given, stop, running -> {
            System.out.print(welcome(running));
            stop.await();
        });
    }

    static void run(Env given, StopSignal stop, Use use) throws IOException, InterruptedException {
        try (DataFolder folder = DataFolder.open(given)) {
            given.requireFree(Port.values());
            int loopbackPort = freeLoopbackPort();
            Env env = complete(given, folder, loopbackPort);
            Gateway.check(env);
            try (EmbeddedDatabase database =
                    env.optional("NTHPOOL_DB_URL").isPresent() ? null : EmbeddedDatabase.start(folder)) {
                if (database != null) {
                    stop.beforeStoppingNow(database::close);
                }
                try (ControlPlane control = ControlPlane.start(
                        database == null ? env : database.addTo(env), OptionalInt.of(loopbackPort))) {
                    control.seedDefaultTenant();
                    // The folder's lock vouches only for the id that is kept in the folder.
                    try (Gateway gateway =
                            Gateway.start(env, given.optional("NTHPOOL_NODE_ID").isEmpty())) {
                        if (stop.isPrecededBy(gateway.ready())) {
                            boolean ownToken =
                                    given.optional("NTHPOOL_ADMIN_TOKEN").isPresent();
                            use.of(new Running(
                                    env, ownToken ? Optional.empty() : Optional.of(folder.resolve(ADMIN_TOKEN_FILE))));
                        }
                    }
                }
            }
        }
    }

    private static Env complete(Env given, DataFolder folder, int loopbackPort) {
        Supplier<String> secret = () -> Credentials.generate("");
        String loopback = new UpstreamUrl.Origin(
                        false, InetAddress.getLoopbackAddress().getHostAddress(), loopbackPort)
                .authority();
        Env env = given.withDefault("NTHPOOL_ADMIN_TOKEN", () -> folder.remember(ADMIN_TOKEN_FILE, secret))
                .withDefault("NTHPOOL_NODE_TOKEN", () -> folder.remember("node-token", secret))
                .withDefault("NTHPOOL_SECRET_KEY", () -> folder.remember("secret-key", secret))
                .withDefault(
                        "NTHPOOL_NODE_ID",
                        () -> folder.remember(
                                "node-id",
                                () -> "up-" + UUID.randomUUID().toString().substring(0, 8)))
                .with("NTHPOOL_CONTROL_URL", "http://" + loopback);
        // Unless it is set up for peers on other hosts, it keeps its peer port to this one.
        boolean expectsPeers = given.sslBundle(Port.PEER).isPresent() || given.clusterPlaintext();
        return expectsPeers || given.bind().isLoopbackAddress()
                ? env
                : env.withDefault("NTHPOOL_PEER_HOST", InetAddress.getLoopbackAddress()::getHostAddress);
    }

    private static int freeLoopbackPort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static String welcome(Running running) {
        Env env = running.env();
        return """
                Nthpool is ready.
                  Console         %s  (sign in with the operator token)
                  Gateway         %s  (pools at <pool>--<tenant>.%s)
                  REST API        %s/api/v1  (browse it at /swagger-ui.html)
                  Metrics         %s/actuator/prometheus
                  Operator token  %s

                Make a pool:
                  curl -X PUT %s/api/v1/tenants/default/pools/example -H "Authorization: Bearer $(%s)" \
                -d '{"upstream": {"url": "https://example.com"}, "concurrency": {"max": 2}}'
                """.formatted(
                        env.url(Port.API),
                        env.url(Port.GATEWAY),
                        env.domain(),
                        env.url(Port.API),
                        env.url(Port.GATEWAY_METRICS),
                        running.tokenFile().map(Path::toString).orElse("NTHPOOL_ADMIN_TOKEN"),
                        env.url(Port.API),
                        running.tokenCommand());
    }
}
