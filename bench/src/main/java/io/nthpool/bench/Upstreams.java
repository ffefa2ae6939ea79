package io.nthpool.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What the proxies forward to, on the load's core. nginx answers 1 KiB at {@code /}, {@link #CHAT} at {@code /chat}, and files at {@code /files/}, in
 * plain text and under TLS. The {@link SlowUpstream} takes all that starts with {@code /app/}.
 */
record Upstreams(int plain, int tls, SlowUpstream app, Path certificate, Path key) implements AutoCloseable {
    static final Map<String, Integer> FILES = Map.of("100", 100, "64k", 64 << 10, "10m", 10 << 20);

    /** Serves as both the question and the answer. */
    static final String CHAT = """
            {"model": "m", "max_tokens": 10, "choices": [{"message": {"role": "assistant", "content": "%s"}}], \
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}}""".formatted("word ".repeat(270));

    static Upstreams start(Lab lab) throws IOException, InterruptedException {
        Path certificate = lab.write("both.pem", "");
        Path key = lab.write("both.pem.key", "");
        List<String> openssl = List.of(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "ec",
                "-pkeyopt",
                "ec_paramgen_curve:P-256",
                "-nodes",
                "-subj",
                "/CN=bench",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-out",
                certificate.toString(),
                "-keyout",
                key.toString());
        if (new ProcessBuilder(openssl).start().waitFor() != 0) {
            throw new IOException("openssl could not make a certificate");
        }
        for (Map.Entry<String, Integer> file : FILES.entrySet()) {
            lab.write(file.getKey(), "x".repeat(file.getValue()));
        }
        int plain = Lab.freePort();
        int tls = Lab.freePort();
        OtherProxies.startNginx(lab, Lab.LOAD_CORE, plain, """
                server {
                  listen 127.0.0.1:%d backlog=4096; listen 127.0.0.1:%d ssl; ssl_certificate %s; ssl_certificate_key %s;
                  location / { return 200 %s; }
                  location /chat {
                    add_header x-ratelimit-limit-requests 100000000; add_header x-ratelimit-limit-tokens 2000000000;
                    add_header x-ratelimit-remaining-requests 99999999; add_header x-ratelimit-remaining-tokens 1999999000;
                    add_header x-ratelimit-reset-requests 6ms; add_header x-ratelimit-reset-tokens 1m2.5s;
                    return 200 '%s';
                  }
                  location /files/ { alias %s/; sendfile on; tcp_nopush on; open_file_cache max=9; }
                }""".formatted(
                        plain, tls, certificate, key, "x".repeat(1024), CHAT, certificate.getParent()));
        return new Upstreams(plain, tls, new SlowUpstream(20), certificate, key);
    }

    @Override
    public void close() {
        app.close();
    }
}
