package io.drover.guarantees;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The numbered messages of a scenario, drawn from its seed. */
final class Workload {
    static final int MOST_KEYS = 5_000;
    static final int MOST_MESSAGES = 2_000_000;

    /** How the handler treats a message, and so which attempt must be its last. */
    enum Kind {
        HEALTHY(1),
        /** Healthy, and takes half a second. */
        SLOW(1),
        /** Healthy, and runs until the scenario opens the gate. */
        GATED(1),
        /** Fails its first attempt. */
        FLAKY(2),
        /** Hangs in its first attempt until it is interrupted. */
        HUNG(2),
        /** Fails every attempt. */
        BAD(3),
        /** Halts the JVM. */
        KILLER(0);

        final int lastAttempt;

        Kind(int lastAttempt) {
            this.lastAttempt = lastAttempt;
        }

        boolean doomed() {
            return this == BAD || this == KILLER;
        }
    }

    record Item(int id, int key, Kind kind) {}

    private final List<Item> items = new ArrayList<>();
    private final SplittableRandom random;
    private int keys = 200;
    private double skew = 2;
    private double flakyShare = 0.02;
    private double badShare = 0.005;

    Workload(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Replaces the default, 200 keys of which a few are hot, by evenly used keys. */
    void evenKeys(int count) {
        keys = count;
        skew = 1;
    }

    void failing(double flaky, double bad) {
        flakyShare = flaky;
        badShare = bad;
    }

    Item next() {
        double draw = random.nextDouble();
        Kind kind = draw < badShare ? Kind.BAD : draw < badShare + flakyShare ? Kind.FLAKY : Kind.HEALTHY;
        return next(kind, (int) (keys * Math.pow(random.nextDouble(), skew)));
    }

    Item next(Kind kind, int key) {
        Item item = new Item(items.size(), key, kind);
        items.add(item);
        return item;
    }

    Item get(int id) {
        return items.get(id);
    }

    int size() {
        return items.size();
    }
}
