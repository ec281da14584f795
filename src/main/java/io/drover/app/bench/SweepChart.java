package io.drover.app.bench;

import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws a sweep as SVG: throughput, latency and rollbacks in three panels over the same consumer counts. */
final class SweepChart {
    private static final int WIDTH = 760;
    private static final int HEIGHT = 620;
    private static final int LEFT = 80;
    private static final int RIGHT = WIDTH - 50;
    private static final int TOP = 100;
    private static final int BOTTOM = 560;

    private final List<Sweep.Point> points;
    private final StringBuilder svg = new StringBuilder();

    private record Series(Metric metric, String colour, String label) {}

    private SweepChart(List<Sweep.Point> points) {
        this.points = points;
    }

    static String of(Sweep sweep, List<Sweep.Point> points) {
        return new SweepChart(points).draw(sweep);
    }

    private String draw(Sweep sweep) {
        String title =
                "Competing consumers on a handler of " + sweep.handlerTime().toMillis() + " ms";
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' role='img' font-family='sans-serif'"
                        + " font-size='12' fill='#1f2933'>",
                WIDTH, HEIGHT);
        add("<title>%s</title><desc>%s</desc>", title, Sweep.advice(points));
        add("<rect width='100%%' height='100%%' fill='#fff'/>");
        add("<text x='%d' y='32' font-size='17' font-weight='bold'>%s</text>", LEFT, title);
        add("<text x='%d' y='52'>%s</text>", LEFT, Sweep.advice(points));
        Sweep.knee(points).ifPresent(knee -> {
            double x = x(points.indexOf(knee));
            add("<path d='M%.1f %dV%d' stroke='#52606d' stroke-dasharray='4 4'/>", x, TOP - 6, BOTTOM);
            add("<text x='%.1f' y='%d' text-anchor='middle' font-weight='bold'>knee</text>", x, TOP - 30);
        });
        panel("Messages a second", TOP, 290, new Series(Metric.RATE, "#0b69a3", ""));
        panel(
                "Latency at half that rate, ms",
                335,
                465,
                new Series(Metric.P99, "#b44d12", "p99"),
                new Series(Metric.P50, "#147d64", "p50"));
        panel("Rollbacks", 510, BOTTOM, new Series(Metric.ROLLBACKS, "#a61b1b", ""));
        for (int i = 0; i < points.size(); i++) {
            add(
                    "<text x='%.1f' y='%d' text-anchor='middle'>%d</text>",
                    x(i), BOTTOM + 20, points.get(i).consumers());
        }
        add("<text x='%d' y='%d' text-anchor='middle'>consumers</text>", (LEFT + RIGHT) / 2, BOTTOM + 42);
        add("</svg>");
        return svg.toString();
    }

    /** @param series the one with the highest values first */
    private void panel(String heading, int top, int bottom, Series... series) {
        double most = roundedUp(IntStream.range(0, points.size())
                .mapToDouble(i -> value(series[0], i))
                .max()
                .orElse(0));
        double scale = (bottom - top) / most;
        add("<text x='%d' y='%d' font-weight='bold'>%s</text>", LEFT, top - 12, heading);
        for (double tick : List.of(0.0, most / 2, most)) {
            double y = bottom - tick * scale;
            String label = NumberFormat.getNumberInstance(Locale.ROOT).format(tick);
            add("<path d='M%d %.1fH%d' stroke='#d9dee3'/>", LEFT, y, RIGHT);
            add("<text x='%d' y='%.1f' text-anchor='end'>%s</text>", LEFT - 8, y + 4, label);
        }
        for (int n = 0; n < series.length; n++) {
            Series line = series[n];
            String corners = IntStream.range(0, points.size())
                    .mapToObj(i -> String.format(Locale.ROOT, "%.1f,%.1f", x(i), bottom - value(line, i) * scale))
                    .collect(Collectors.joining(" "));
            add("<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>", corners, line.colour());
            for (int i = 0; i < points.size(); i++) {
                double y = bottom - value(line, i) * scale;
                add("<circle cx='%.1f' cy='%.1f' r='3' fill='%s'/>", x(i), y, line.colour());
            }
            add("<text x='%d' y='%d' fill='%s'>%s</text>", RIGHT - 24 - 40 * n, top - 12, line.colour(), line.label());
        }
    }

    private double value(Series series, int point) {
        return points.get(point).figure().get(series.metric());
    }

    private double x(int point) {
        return LEFT + (RIGHT - LEFT) * (point + 0.5) / points.size();
    }

    /** Returns the top of an axis: a round number whose half is round too. */
    private static double roundedUp(double value) {
        double unit = Math.pow(10, Math.floor(Math.log10(Math.max(1, value / 2))));
        return 2 * unit * Math.max(1, Math.ceil(value / 2 / unit));
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void add(String pattern, Object... values) {
        svg.append(String.format(Locale.ROOT, pattern, values)).append('\n');
    }
}
