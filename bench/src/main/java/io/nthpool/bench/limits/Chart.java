package io.nthpool.bench.limits;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws limits against capacity over time, one panel for each limiter, as SVG. */
final class Chart {
    private static final int WIDTH = 720;
    private static final int PANEL = 130;
    private static final int LEFT = 40;
    private static final int TOP = 26;
    private static final int PLOT = 90;
    private static final int Y_MAX = 120;

    private Chart() {}

    static String of(Workload workload, Map<String, List<Integer>> limits) {
        int height = PANEL * limits.size() + TOP;
        StringBuilder svg = new StringBuilder(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>\n<rect width='100%%' height='100%%' fill='white'/>\n"
                        .formatted(LEFT + WIDTH + 20, height));
        List<Integer> capacity = IntStream.range(0, Workload.STEPS)
                .mapToObj(step -> workload.capacityAt(workload.seconds() * step / Workload.STEPS))
                .toList();
        int top = TOP;
        for (Map.Entry<String, List<Integer>> limiter : limits.entrySet()) {
            svg.append("<text x='%d' y='%d' font-weight='bold'>%s</text>\n".formatted(LEFT, top - 8, limiter.getKey()));
            for (int level = 0; level <= Y_MAX; level += Y_MAX / 3) {
                svg.append(
                        "<path d='M%d %d h%d' stroke='#e4e4e4'/><text x='%d' y='%d' text-anchor='end' fill='#666'>%d</text>\n"
                                .formatted(LEFT, y(top, level), WIDTH, LEFT - 6, y(top, level) + 4, level));
            }
            svg.append(line(capacity, top, "stroke='#888' stroke-dasharray='4 3'"))
                    .append(line(limiter.getValue(), top, "stroke='#1565c0' stroke-width='1.5'"));
            top += PANEL;
        }
        return svg.append(
                        "<text x='%d' y='%d' fill='#666'>The limit (solid, cut off at %d) and the upstream's capacity (dashed) over %.0f s</text>\n</svg>\n"
                                .formatted(LEFT, height - 14, Y_MAX, workload.seconds()))
                .toString();
    }

    private static String line(List<Integer> values, int top, String style) {
        String points = IntStream.range(0, values.size())
                .mapToObj(step -> (LEFT + step * WIDTH / Workload.STEPS) + "," + y(top, values.get(step)))
                .collect(Collectors.joining(" "));
        return "<polyline fill='none' " + style + " points='" + points + "'/>\n";
    }

    private static int y(int top, int value) {
        return top + PLOT - Math.min(value, Y_MAX) * PLOT / Y_MAX;
    }
}
