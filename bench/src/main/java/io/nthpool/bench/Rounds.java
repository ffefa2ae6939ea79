package io.nthpool.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Gives contenders turns under wrk, round after round, so that the machine's noise falls on all of them alike. */
record Rounds(int warmUpSeconds, int rounds, int seconds) {
    private static final String REPORT = """
            done = function(summary, latency)
              local e = summary.errors
              io.write(string.format("result %d %d %d %d %d\\n", summary.requests, summary.duration,
                latency:percentile(50), latency:percentile(99), e.connect + e.read + e.write + e.status + e.timeout))
            end
            """;

    record Result(double perSecond, double cpuMicros, double p50Millis, double p99Millis) {}

    Rounds warmingUpAtMost(int most) {
        return new Rounds(Math.min(warmUpSeconds, most), rounds, seconds);
    }

    /** Prints each contender's medians, with ratios to the baselines'. Any failed request ends the benchmark. */
    void compare(Lab lab, int connections, List<Contender> contenders, List<Contender> baselines)
            throws IOException, InterruptedException {
        Path script = lab.write("report.lua", REPORT);
        for (Contender contender : contenders) {
            turn(script, contender, connections, contender.needsWarmUp() ? Math.max(1, warmUpSeconds) : 2);
        }
        Map<Contender, List<Result>> results = new LinkedHashMap<>();
        for (int round = 0; round < rounds; round++) {
            for (Contender contender : contenders) {
                results.computeIfAbsent(contender, unused -> new ArrayList<>())
                        .add(turn(script, contender, connections, seconds));
            }
        }
        System.out.printf("%-28s %10s %14s %8s %8s", "", "requests/s", "CPU us/request", "p50 ms", "p99 ms");
        baselines.forEach(baseline -> System.out.print("  x " + baseline.name()));
        System.out.println();
        results.forEach((contender, turns) -> {
            double rate = median(turns, Result::perSecond);
            System.out.printf(
                    "%-28s %10.0f %14.1f %8.2f %8.2f",
                    contender.name(),
                    rate,
                    median(turns, Result::cpuMicros),
                    median(turns, Result::p50Millis),
                    median(turns, Result::p99Millis));
            for (Contender baseline : baselines) {
                String ratio =
                        "%.3f".formatted(rate / median(requireNonNull(results.get(baseline)), Result::perSecond));
                System.out.print(" ".repeat(Math.max(1, baseline.name().length() + 4 - ratio.length())) + ratio);
            }
            System.out.println();
        });
    }

    private static Result turn(Path script, Contender contender, int connections, int seconds)
            throws IOException, InterruptedException {
        Duration cpuBefore = contender.cpu();
        List<Process> loads = new ArrayList<>();
        for (int port : contender.ports()) {
            loads.add(new ProcessBuilder(
                            "taskset",
                            "-c",
                            Lab.LOAD_CORE,
                            "wrk",
                            "-t1",
                            "-c" + connections / contender.ports().size(),
                            "-d" + seconds,
                            "--timeout",
                            "30",
                            "-s",
                            script.toString(),
                            "-H",
                            "X-Nthpool-Key: " + contender.key(),
                            "http://127.0.0.1:" + port + "/")
                    .redirectErrorStream(true)
                    .start());
        }
        double requests = 0;
        double perSecond = 0;
        double p50 = 0;
        double p99 = 0;
        for (Process load : loads) {
            String output = new String(load.getInputStream().readAllBytes(), UTF_8);
            if (load.waitFor() != 0 || !output.endsWith(" 0\n")) {
                throw new IOException(contender.name() + " failed requests: " + output);
            }
            double[] fields = Arrays.stream(
                            output.substring(output.indexOf("result ")).strip().split(" "))
                    .skip(1)
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            requests += fields[0];
            perSecond += fields[0] / fields[1] * 1e6;
            p50 = Math.max(p50, fields[2] / 1000);
            p99 = Math.max(p99, fields[3] / 1000);
        }
        double cpuMicros = contender.cpu().minus(cpuBefore).toNanos() / 1000.0 / requests;
        // Lets a proxy finish with the callers that have just hung up.
        Thread.sleep(700);
        return new Result(perSecond, cpuMicros, p50, p99);
    }

    private static double median(List<Result> turns, ToDoubleFunction<Result> figure) {
        return turns.stream().mapToDouble(figure).sorted().toArray()[turns.size() / 2];
    }
}
