package io.drover.app.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Decides whether a run's outputs are right: each as often as the route sends it, whole, and in its key's order. */
final class Audit {
    private final Load load;
    private final String body;
    private final int[] keys;
    private final int[] seen;
    private final int[] latestOfKey;
    private int reordered;
    private int damaged;

    Audit(Load load) {
        this.load = load;
        body = load.body();
        keys = load.keyOfEach();
        seen = new int[load.messages()];
        latestOfKey = new int[load.keys()];
    }

    /** Takes the next output, in queue order. */
    void saw(int number, String text) {
        if (number < 0 || number >= seen.length || !body.equals(text)) {
            damaged++;
            return;
        }
        seen[number]++;
        if (load.keyed()) {
            reordered += number < latestOfKey[keys[number]] ? 1 : 0;
            latestOfKey[keys[number]] = Math.max(number, latestOfKey[keys[number]]);
        }
    }

    /** @throws RunFailure if anything is wrong, saying what */
    void verify() {
        List<String> faults = new ArrayList<>();
        note(faults, count(times -> times < load.outputs()), "lost");
        note(faults, count(times -> times > load.outputs()), "repeated");
        note(faults, reordered, "out of key order");
        note(faults, damaged, "damaged");
        if (!faults.isEmpty()) {
            throw new RunFailure("wrong output for " + load.messages() + " messages: " + String.join(", ", faults));
        }
    }

    private long count(IntPredicate times) {
        return IntStream.of(seen).filter(times).count();
    }

    private static void note(List<String> faults, long count, String what) {
        if (count > 0) {
            faults.add(count + " " + what);
        }
    }
}
