package io.drover.app.bench;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A bound on one entry's figure, as a ratio to the best figure among some others.
 *
 * @param against the other entries; with none, the figure itself is bounded
 * @param atLeast whether more is better
 * @param capped whether 95% of the limit will do when the limit itself is under the target
 */
record Goal(
        String entry,
        Metric metric,
        List<String> against,
        Metric againstMetric,
        boolean atLeast,
        double target,
        boolean capped) {

    private static final double NEAR_LIMIT = 0.95;

    /** How a goal came out. */
    record Verdict(String goal, double measured, String bound, double target, boolean met) {}

    /** The entry's rate is at least this many times the other's. */
    static Goal rate(String entry, double times, String other) {
        return new Goal(entry, Metric.RATE, List.of(other), Metric.RATE, true, times, false);
    }

    static Goal atMost(String entry, Metric metric, double target, String... against) {
        return new Goal(entry, metric, List.of(against), metric, false, target, false);
    }

    /** @param against entries whose best rate is the reference */
    static Goal atLeast(String entry, Metric metric, double target, String... against) {
        return new Goal(entry, metric, List.of(against), Metric.RATE, true, target, false);
    }

    Goal orNearLimit() {
        return new Goal(entry, metric, against, againstMetric, atLeast, target, true);
    }

    /** Returns nothing if an entry that it needs was left out or failed. */
    Optional<Verdict> judge(Map<String, Sample> figures) {
        Sample own = figures.get(entry);
        if (own == null || !figures.keySet().containsAll(against)) {
            return Optional.empty();
        }
        Comparator<Double> better = atLeast ? Comparator.naturalOrder() : Comparator.reverseOrder();
        double reference = against.stream()
                .map(figures::get)
                .map(other -> other.get(againstMetric))
                .max(better)
                .orElse(1.0);
        String limitLabel = Contender.LIMIT.label();
        Sample limit = figures.get(limitLabel);
        if (capped && limit != null && limit.get(Metric.RATE) < target * reference) {
            String why = " (the limit is under " + target + "x " + String.join(", ", against) + ")";
            return Optional.of(
                    verdict(entry + " / " + limitLabel + why, own.get(metric) / limit.get(Metric.RATE), NEAR_LIMIT));
        }
        return Optional.of(verdict(name(), own.get(metric) / reference, target));
    }

    private String name() {
        String own = metric == Metric.RATE ? entry : entry + " " + metric.heading();
        if (against.isEmpty()) {
            return own;
        }
        return own + " / " + (against.size() > 1 ? "best of " : "") + String.join(", ", against);
    }

    private Verdict verdict(String name, double measured, double bound) {
        return new Verdict(
                name,
                measured,
                atLeast ? "at least" : "at most",
                bound,
                atLeast ? measured >= bound : measured <= bound);
    }
}
