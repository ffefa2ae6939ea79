package io.nthpool.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The proxies that Nthpool is compared with: one thread each, keeping connections alive, logging nothing. */
final class OtherProxies {
    private static final String NGINX = """
            daemon off;
            master_process off;
            pid %s;
            events { worker_connections 4096; }
            http {
              access_log off;
              keepalive_requests 1000000000;
              client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
              %s
            }
            """;

    private OtherProxies() {}

    /** An upstream that answers 1 KiB at once. Returns its port. */
    static int fastUpstream(Lab lab) throws IOException, InterruptedException {
        int port = Lab.freePort();
        startNginx(
                lab,
                Lab.LOAD_CORE,
                port,
                "server { listen 127.0.0.1:%d; location / { return 200 %s; } }".formatted(port, "x".repeat(1024)));
        return port;
    }

    static Contender nginx(Lab lab, int upstream) throws IOException, InterruptedException {
        int port = Lab.freePort();
        Process process = startNginx(lab, Lab.PROXY_CORE, port, """
                upstream app { server 127.0.0.1:%d; keepalive 256; keepalive_requests 1000000000; }
                server {
                  listen 127.0.0.1:%d;
                  location / { proxy_pass http://app; proxy_http_version 1.1; proxy_set_header Connection ""; }
                }""".formatted(upstream, port));
        return new Contender("nginx", List.of(port), Contender.UNUSED_KEY, List.of(process), false);
    }

    /** @param maxconn 0 for no limit */
    static Contender haproxy(Lab lab, int upstream, int maxconn) throws IOException, InterruptedException {
        int port = Lab.freePort();
        Path config = lab.write("haproxy.cfg", """
                global
                  nbthread 1
                  maxconn 2000
                defaults
                  mode http
                  http-reuse always
                  timeout connect 5s
                  timeout client 60s
                  timeout server 60s
                  timeout queue 30s
                listen app
                  bind 127.0.0.1:%d
                  server app 127.0.0.1:%d maxconn %d
                """.formatted(port, upstream, maxconn));
        Process process = lab.start(
                Lab.PROXY_CORE, Map.of(), List.of("haproxy", "-db", "-f", config.toString()), Lab.listening(port));
        return new Contender("HAProxy", List.of(port), Contender.UNUSED_KEY, List.of(process), false);
    }

    static Contender stockGateway(Lab lab, int upstream) throws IOException, InterruptedException {
        int port = Lab.freePort();
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(Lab.JVM_OPTIONS);
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                StockGateway.class.getName(),
                "--server.address=127.0.0.1",
                "--server.port=" + port,
                "--spring.cloud.gateway.server.webflux.routes[0].id=app",
                "--spring.cloud.gateway.server.webflux.routes[0].uri=http://127.0.0.1:" + upstream,
                "--spring.cloud.gateway.server.webflux.routes[0].predicates[0]=Path=/**"));
        Process process = lab.start(Lab.PROXY_CORE, Map.of(), command, Lab.listening(port));
        return new Contender("Spring Cloud Gateway", List.of(port), Contender.UNUSED_KEY, List.of(process), true);
    }

    private static Process startNginx(Lab lab, String core, int port, String servers)
            throws IOException, InterruptedException {
        Path config = lab.write("nginx-" + port + ".conf", NGINX.formatted(port + ".pid", servers));
        return lab.start(
                core,
                Map.of(),
                List.of("nginx", "-e", "stderr", "-p", String.valueOf(config.getParent()), "-c", config.toString()),
                Lab.listening(port));
    }
}
