package io.drover.app.bench;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Tuned stock at its best prefetch. Short runs climb the ladder of prefetches from a likely rung until both neighbours
 * are slower. Short runs are noisy, so a close second also runs at full size, and the better of the two is kept.
 */
final class Tuning implements Trial {
    static final List<Integer> LADDER = List.of(0, 1, 10, 100, 1000);

    private static final double CLOSE = 0.85;

    /** Makes the trial for one load and setup. Its samples must have a rate. */
    interface Method {
        Trial of(Load load, Setup setup);
    }

    private final Load load;
    private final Method method;
    private final List<Integer> ladder;
    private List<Integer> candidates;

    /** @param ladder the prefetches to choose from, ascending */
    Tuning(Load load, List<Integer> ladder, Method method) {
        this.load = load;
        this.ladder = ladder;
        this.method = method;
        candidates = List.of(likely());
    }

    /** Returns the best setup found so far. */
    Setup best() {
        return setup(candidates.get(0));
    }

    @Override
    public void prepare(Rig rig) throws Exception {
        method.of(load.withMessages(load.messages() / 2), best()).prepare(rig);
        if (ladder.size() == 1) {
            return;
        }
        Map<Integer, Double> rates = new HashMap<>();
        Load brief = load.withMessages(load.messages() / 4);
        for (int previous = -1; previous != candidates.get(0); ) {
            previous = candidates.get(0);
            int rung = ladder.indexOf(previous);
            for (int prefetch : ladder.subList(Math.max(0, rung - 1), Math.min(ladder.size(), rung + 2))) {
                if (!rates.containsKey(prefetch)) {
                    rates.put(
                            prefetch, method.of(brief, setup(prefetch)).run(rig).get(Metric.RATE));
                }
            }
            candidates = leaders(rates);
        }
    }

    @Override
    public Sample run(Rig rig) throws Exception {
        Sample fastest = null;
        for (int prefetch : candidates) {
            Sample sample = method.of(load, setup(prefetch)).run(rig).withNote("prefetch " + prefetch);
            if (fastest == null || sample.get(Metric.RATE) > fastest.get(Metric.RATE)) {
                fastest = sample;
                candidates = List.of(prefetch);
            }
        }
        return Objects.requireNonNull(fastest);
    }

    private static List<Integer> leaders(Map<Integer, Double> rates) {
        double top = rates.values().stream().max(Comparator.naturalOrder()).orElseThrow();
        return rates.entrySet().stream()
                .filter(rate -> rate.getValue() >= CLOSE * top)
                .sorted(Map.Entry.<Integer, Double>comparingByValue().reversed())
                .limit(2)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Message groups and trivial handlers want a deep buffer; other work wants none to speak of. */
    private int likely() {
        int guess = load.work().sleeps() && !load.keyed() ? 1 : 1000;
        return ladder.stream()
                .min(Comparator.comparingInt(prefetch -> Math.abs(prefetch - guess)))
                .orElseThrow();
    }

    private static Setup setup(int prefetch) {
        return Setup.of(Contender.TUNED).withPrefetch(prefetch);
    }
}
