package io.nthpool.bench;

import io.nthpool.bench.limits.Simulation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "bench/run", description = "Benchmarks Nthpool beside stock Spring Cloud Gateway, nginx and HAProxy.")
public final class Bench implements Callable<Integer> {
    enum Part {
        FORWARD,
        LIMIT,
        CLUSTER,
        SCALE,
        LEARNING
    }

    @Parameters(paramLabel = "PART", description = "Any of forward, limit, cluster, scale, learning. Default: all.")
    List<Part> parts = new ArrayList<>();

    @Option(names = "--warm-up", description = "Seconds of load for each JVM before measuring. Default: 180.")
    int warmUpSeconds = 180;

    @Option(names = "--rounds", description = "Rounds, in each of which every proxy has a turn. Default: 5.")
    int rounds = 5;

    @Option(names = "--seconds", description = "Length of a turn. Default: 5.")
    int seconds = 5;

    @Option(names = "--pools", description = "Pools in the scale part. Default: 10000.")
    int pools = 10_000;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true)
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws Exception {
        System.out.println("Java " + Runtime.version());
        Rounds plan = new Rounds(warmUpSeconds, rounds, seconds);
        for (Part part : parts.isEmpty() ? List.of(Part.values()) : parts) {
            if (part == Part.LEARNING) {
                Simulation.run(Path.of("docs", "learning-limits.svg"));
                continue;
            }
            try (Lab lab = new Lab();
                    Nthpool nthpool = new Nthpool(lab)) {
                switch (part) {
                    case FORWARD -> Comparisons.forward(lab, nthpool, plan);
                    case LIMIT -> Comparisons.limit(lab, nthpool, plan);
                    case CLUSTER -> Comparisons.cluster(lab, nthpool, plan);
                    default -> Scale.run(nthpool, pools);
                }
            }
        }
        return 0;
    }
}
