package io.drover.app.bench;

import io.drover.app.Table;
import io.drover.app.Terminal;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Results for a person. A column appears only if some entry has a figure for it. */
final class Tables {
    private static final String NONE = "-";

    private Tables() {}

    static void print(Result result, PrintWriter out) {
        out.println();
        out.println(result.workload().name() + ": " + result.workload().about());
        Map<String, Sample> figures = result.figures();
        if (!figures.isEmpty()) {
            Map<String, Function<String, String>> columns = columns(result, figures);
            columns.values()
                    .removeIf(cell -> figures.keySet().stream().map(cell).allMatch(NONE::equals));
            Table table = new Table(columns.keySet().toArray(String[]::new));
            for (String label : figures.keySet()) {
                table.row(
                        columns.values().stream().map(cell -> cell.apply(label)).toArray());
            }
            table.print(out);
        }
        result.failures().forEach((label, reason) -> out.println("FAILED  " + label + ": " + Terminal.safe(reason)));
        for (Goal.Verdict verdict : result.verdicts()) {
            out.println(String.format(
                    Locale.ROOT,
                    "%-6s  %s = %.2f (goal: %s %.2f)",
                    verdict.met() ? "met" : "missed",
                    verdict.goal(),
                    verdict.measured(),
                    verdict.bound(),
                    verdict.target()));
        }
    }

    private static Map<String, Function<String, String>> columns(Result result, Map<String, Sample> figures) {
        Map<String, Function<Sample, String>> cells = new LinkedHashMap<>();
        cells.put("messages", sample -> sample.messages() == 0 ? NONE : Terminal.count(sample.messages()));
        cells.put(Metric.RATE.heading(), sample -> value(sample, Metric.RATE));
        Stream.of(Contender.TUNED, Contender.LIMIT)
                .map(Contender::label)
                .forEach(other ->
                        cells.put("/ " + other, sample -> ratio(sample, figures.getOrDefault(other, Sample.of(0)))));
        Arrays.stream(Metric.values())
                .filter(metric -> metric != Metric.CEILING)
                .forEach(metric -> cells.put(metric.heading(), sample -> value(sample, metric)));
        cells.put("consumer's share", sample -> shares(sample.shares()));
        cells.put("setting", sample -> sample.note().isEmpty() ? NONE : sample.note());

        Map<String, Function<String, String>> columns = new LinkedHashMap<>();
        columns.put("", label -> label);
        cells.forEach((heading, cell) -> columns.put(heading, cell.compose(figures::get)));
        columns.put("spread", label -> spread(result.samples().getOrDefault(label, List.of())));
        return columns;
    }

    private static String value(Sample sample, Metric metric) {
        return sample.values().containsKey(metric) ? metric.format(sample.get(metric)) : NONE;
    }

    private static String ratio(Sample sample, Sample other) {
        return sample.values().containsKey(Metric.RATE) && other.values().containsKey(Metric.RATE)
                ? String.format(Locale.ROOT, "%.2f", sample.get(Metric.RATE) / other.get(Metric.RATE))
                : NONE;
    }

    private static String shares(List<Double> shares) {
        return shares.isEmpty()
                ? NONE
                : String.format(
                        Locale.ROOT, "%.1f%% to %.1f%%", 100 * shares.get(shares.size() - 1), 100 * shares.get(0));
    }

    /** Returns how far apart the best and the worst round are, as a part of their mean. */
    private static String spread(List<Sample> runs) {
        if (runs.size() < 2) {
            return NONE;
        }
        Metric leading = Result.leading(runs.get(0));
        DoubleSummaryStatistics values =
                runs.stream().mapToDouble(run -> run.get(leading)).summaryStatistics();
        return String.format(Locale.ROOT, "%.0f%%", 100 * (values.getMax() - values.getMin()) / values.getAverage());
    }
}
