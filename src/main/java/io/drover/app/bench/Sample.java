package io.drover.app.bench;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What one run measured.
 *
 * @param shares the part of the messages that each consumer handled, largest first; empty where there are no consumers
 * @param note a setting that the run chose for itself, or empty
 */
record Sample(int messages, Map<Metric, Double> values, List<Double> shares, String note) {
    static Sample of(int messages) {
        return new Sample(messages, Map.of(), List.of(), "");
    }

    Sample with(Metric metric, double value) {
        Map<Metric, Double> more = new EnumMap<>(Metric.class);
        more.putAll(values);
        more.put(metric, value);
        return new Sample(messages, more, shares, note);
    }

    Sample withNote(String text) {
        return new Sample(messages, values, shares, text);
    }

    double get(Metric metric) {
        return Objects.requireNonNull(values.get(metric), metric.name());
    }
}
