package io.nthpool.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One run of wrk, or of h2load for HTTP/2.
 *
 * @param errors answers with a status above 399
 */
record Turn(double requests, double errors, double perSecond, double cpuMicros, double p50Millis, double p99Millis) {
    private static final String REPORT = """
            done = function(summary, latency)
              local e = summary.errors
              io.write(string.format("result %d %d %d %d %d broken %d\\n", summary.requests, e.status, summary.duration,
                latency:percentile(50), latency:percentile(99), e.connect + e.read + e.write + e.timeout))
            end
            """;
    private static final Pattern WRK = Pattern.compile("result (\\d+) (\\d+) (\\d+) (\\d+) (\\d+) broken 0\n");
    private static final Pattern H2LOAD =
            Pattern.compile("(?s)finished in [^,]*, ([\\d.]+) req/s.* (\\d+) succeeded, 0 failed");
    private static final int STREAMS = 8;

    /** A broken connection ends the benchmark. */
    static Turn take(Lab lab, Contender contender, Load asked, int seconds) throws IOException, InterruptedException {
        Load load = contender.adapt().apply(asked);
        boolean http2 = load.protocol() == Load.Protocol.HTTP_2;
        // Connecting is counted too, so many callers get a longer turn.
        int length = seconds + load.connections() / 1000;
        Duration cpuBefore = contender.cpu();
        int connections = load.connections() / contender.ports().size();
        List<Process> runs = new ArrayList<>();
        for (int port : contender.ports()) {
            List<String> command = new ArrayList<>(List.of("taskset", "-c", Lab.LOAD_CORE));
            command.addAll(
                    http2
                            ? List.of("h2load", "-c" + connections / STREAMS, "-m" + STREAMS, "-D" + length)
                            : List.of(
                                    "wrk",
                                    "-t1",
                                    "-c" + connections,
                                    "-d" + length,
                                    "--timeout",
                                    "30",
                                    "-s",
                                    lab.write(UUID.randomUUID() + ".lua", load.script() + REPORT)
                                            .toString()));
            command.addAll(List.of(
                    "-H",
                    "X-Nthpool-Key: " + contender.key(),
                    (load.protocol() == Load.Protocol.HTTP ? "http" : "https") + "://127.0.0.1:" + port + load.path()));
            runs.add(new ProcessBuilder(command).redirectErrorStream(true).start());
        }
        Turn sum = new Turn(0, 0, 0, 0, 0, 0);
        for (Process run : runs) {
            String output = new String(run.getInputStream().readAllBytes(), UTF_8);
            Matcher figures = (http2 ? H2LOAD : WRK).matcher(output);
            if (run.waitFor() != 0 || !figures.find()) {
                throw new IOException(contender.name() + " failed requests: " + output);
            }
            IntToDoubleFunction field = index -> Double.parseDouble(figures.group(index));
            sum = sum.plus(
                    http2
                            ? new Turn(field.applyAsDouble(2), 0, field.applyAsDouble(1), 0, Double.NaN, Double.NaN)
                            : new Turn(
                                    field.applyAsDouble(1),
                                    field.applyAsDouble(2),
                                    field.applyAsDouble(1) / field.applyAsDouble(3) * 1e6,
                                    0,
                                    field.applyAsDouble(4) / 1000,
                                    field.applyAsDouble(5) / 1000));
        }
        double cpuMicros = contender.cpu().minus(cpuBefore).toNanos() / 1000.0 / sum.requests;
        // Lets a proxy finish with the callers that have just hung up.
        Thread.sleep(300 + load.connections() / 5);
        return new Turn(sum.requests, sum.errors, sum.perSecond, cpuMicros, sum.p50Millis, sum.p99Millis);
    }

    private Turn plus(Turn other) {
        return new Turn(
                requests + other.requests,
                errors + other.errors,
                perSecond + other.perSecond,
                0,
                Math.max(p50Millis, other.p50Millis),
                Math.max(p99Millis, other.p99Millis));
    }
}
