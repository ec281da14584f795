package io.drover.app.bench;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One comparison: what is run, and what is expected of the figures.
 *
 * @param about one line that says what is measured
 * @param rounds how often each entry is timed unless the user says otherwise
 * @param calculatesLimit whether its entries share one sleeping handler, from whose measured time a limit follows
 */
record Workload(String name, String about, int rounds, List<Entry> entries, List<Goal> goals, boolean calculatesLimit) {
    Workload(String name, String about, int rounds, List<Entry> entries, List<Goal> goals) {
        this(name, about, rounds, entries, goals, false);
    }

    Workload only(Set<Contender> contenders) {
        List<Entry> kept = entries.stream()
                .filter(entry -> entry.contender() == null || contenders.contains(entry.contender()))
                .toList();
        return new Workload(name, about, rounds, kept, goals, calculatesLimit);
    }

    /**
     * One row of the workload's table.
     *
     * @param contender what {@code --contenders} selects it by, or null if it always runs
     * @param once whether one round is enough, because no goal depends on it
     */
    record Entry(String label, @Nullable Contender contender, Trial trial, boolean once) {
        Entry(String label, @Nullable Contender contender, Trial trial) {
            this(label, contender, trial, false);
        }
    }
}
