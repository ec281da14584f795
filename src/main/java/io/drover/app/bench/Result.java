package io.drover.app.bench;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a workload's entries measured.
 *
 * @param samples each entry's runs, by label, in the workload's order
 * @param failures why an entry has no figure, by label
 */
record Result(Workload workload, Map<String, List<Sample>> samples, Map<String, String> failures) {

    /** Returns each entry's figure: its median run and, for a sleeping handler, the limit worked out from all runs. */
    Map<String, Sample> figures() {
        Map<String, Sample> figures = new LinkedHashMap<>();
        samples.forEach((label, runs) -> figures.put(label, median(runs)));
        if (workload.calculatesLimit()) {
            calculatedLimit().ifPresent(limit -> figures.put(Contender.LIMIT.label(), limit));
        }
        return figures;
    }

    List<Goal.Verdict> verdicts() {
        Map<String, Sample> figures = figures();
        return workload.goals().stream()
                .flatMap(goal -> goal.judge(figures).stream())
                .toList();
    }

    /** Takes the highest ceiling of any full-size run, since a busy machine stretches sleeps and would lower the bar. */
    private Optional<Sample> calculatedLimit() {
        return samples.values().stream()
                .flatMap(List::stream)
                .filter(run -> run.values().containsKey(Metric.CEILING))
                .max(Comparator.comparingInt(Sample::messages).thenComparingDouble(run -> run.get(Metric.CEILING)))
                .map(run -> Sample.of(run.messages())
                        .with(Metric.RATE, run.get(Metric.CEILING))
                        .with(Metric.HANDLER, run.get(Metric.HANDLER))
                        .withNote("calculated"));
    }

    /** Each figure is the median of its runs. Shares are those of the run with the median of the leading figure. */
    private static Sample median(List<Sample> runs) {
        Metric leading = leading(runs.get(0));
        Sample middle = runs.stream()
                .sorted(Comparator.comparingDouble(run -> run.get(leading)))
                .toList()
                .get(runs.size() / 2);
        for (Metric metric : runs.get(0).values().keySet()) {
            double[] values =
                    runs.stream().mapToDouble(run -> run.get(metric)).sorted().toArray();
            middle = middle.with(metric, (values[(values.length - 1) / 2] + values[values.length / 2]) / 2);
        }
        return middle;
    }

    /** Returns the figure that says most about a run. */
    static Metric leading(Sample sample) {
        return sample.values().containsKey(Metric.P99) && !sample.values().containsKey(Metric.RATE)
                ? Metric.P99
                : sample.values().keySet().stream()
                        .min(Comparator.naturalOrder())
                        .orElseThrow();
    }
}
