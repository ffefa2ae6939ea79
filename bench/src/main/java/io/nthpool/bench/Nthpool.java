package io.nthpool.bench;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Nthpool as in production: PostgreSQL with durable commits, a control plane, and gateways as processes of their own. */
final class Nthpool implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Lab lab;
    private final EmbeddedPostgres database;
    private final String adminToken = UUID.randomUUID().toString();
    private final String nodeToken = UUID.randomUUID().toString();
    private final int apiPort = Lab.freePort();
    private final List<Gateway> gateways = new ArrayList<>();

    record Gateway(String id, int port, Process process) {}

    Nthpool(Lab lab) throws IOException {
        this.lab = lab;
        this.database = EmbeddedPostgres.builder()
                .setServerConfig("fsync", "on")
                .setServerConfig("synchronous_commit", "on")
                .start();
    }

    void startControlPlane(String cores) throws IOException, InterruptedException {
        launch(
                "control-plane",
                cores,
                "NTHPOOL_API_METRICS_PORT",
                Map.of(
                        "NTHPOOL_DB_URL",
                        database.getJdbcUrl("postgres", "postgres"),
                        "NTHPOOL_API_PORT",
                        "" + apiPort,
                        "NTHPOOL_ADMIN_TOKEN",
                        adminToken,
                        "NTHPOOL_SECRET_KEY",
                        UUID.randomUUID().toString()));
        api("PUT", "", "{\"allowedNetworks\": [\"127.0.0.1\"]}");
    }

    /** Returns once it is ready. */
    Gateway startGateway(String cores) throws IOException, InterruptedException {
        String id = "gateway-" + gateways.size();
        int port = Lab.freePort();
        Gateway gateway = new Gateway(
                id,
                port,
                launch(
                        "gateway",
                        cores,
                        "NTHPOOL_GATEWAY_METRICS_PORT",
                        Map.of(
                                "NTHPOOL_CONTROL_URL", "http://127.0.0.1:" + apiPort,
                                "NTHPOOL_NODE_ID", id,
                                "NTHPOOL_GATEWAY_PORT", "" + port,
                                "NTHPOOL_PEER_PORT", "" + Lab.freePort())));
        gateways.add(gateway);
        return gateway;
    }

    /** Makes a pool, and returns a key to it. */
    String pool(String name, int upstream, int limit) {
        api(
                "PUT",
                "/pools/" + name,
                "{\"upstream\": {\"url\": \"http://127.0.0.1:%d\"}, \"concurrency\": {\"max\": %d}}"
                        .formatted(upstream, limit));
        return api("POST", "/pools/" + name + "/keys", "{}").get("key").asString();
    }

    Gateway owner(String pool) {
        String id = api("GET", "/pools/" + pool + "/status", "").get("node").asString();
        return gateways.stream()
                .filter(gateway -> gateway.id().equals(id))
                .findAny()
                .orElseThrow();
    }

    /** @param path below the benchmark's tenant */
    JsonNode api(String method, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + apiPort + "/api/v1/tenants/bench" + path))
                .header("Authorization", "Bearer " + adminToken)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return JsonMapper.shared().readTree(send(request));
    }

    @Override
    public void close() throws IOException {
        lab.stopAll();
        database.close();
    }

    private Process launch(String command, String cores, String metricsSetting, Map<String, String> settings)
            throws IOException, InterruptedException {
        int metricsPort = Lab.freePort();
        Map<String, String> environment = new HashMap<>(settings);
        environment.put(metricsSetting, "" + metricsPort);
        environment.put("NTHPOOL_NODE_TOKEN", nodeToken);
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put(
                "JAVA_OPTS",
                String.join(" ", Lab.JVM_OPTIONS) + " " + System.getenv().getOrDefault("JAVA_OPTS", ""));
        HttpRequest readiness = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + metricsPort + "/actuator/health/readiness"))
                .build();
        return lab.start(cores, environment, List.of("./nthpool", command), () -> send(readiness));
    }

    /** A 202 comes after 2 s, so it shows in the times that are measured. */
    private static String send(HttpRequest request) {
        HttpResponse<String> response =
                HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        if (response.statusCode() > 202) {
            throw new IllegalStateException(request + " gave " + response.statusCode() + " " + response.body());
        }
        return response.body();
    }
}
