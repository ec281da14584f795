package io.drover.app.bench;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The messages of one run and the route that handles them: queue, handler, queue.
 *
 * @param threads consumers or performers, in each process
 * @param keys how many keys the messages carry, or 0 if their order doesn't matter
 * @param outputs sends for each message
 */
record Load(int messages, int threads, Work work, int keys, int bodyBytes, int outputs, boolean persistent) {
    /** With 1,000 keys, the hottest has 2.7% of the messages and the coldest 0.04%. */
    static final double ZIPF_EXPONENT = 0.6;

    static final String NUMBER_PROPERTY = "number";
    static final String KEY_PROPERTY = "account";

    /** Persistent 1 KiB messages without keys, and one output for each. */
    static Load of(int messages, int threads, Work work) {
        return new Load(messages, threads, work, 0, 1024, 1, true);
    }

    Load withMessages(int count) {
        return new Load(Math.max(1, count), threads, work, keys, bodyBytes, outputs, persistent);
    }

    Load withWork(Work other) {
        return new Load(messages, threads, other, keys, bodyBytes, outputs, persistent);
    }

    Load withKeys(int count) {
        return new Load(messages, threads, work, count, bodyBytes, outputs, persistent);
    }

    Load withBodyBytes(int size) {
        return new Load(messages, threads, work, keys, size, outputs, persistent);
    }

    Load withOutputs(int count) {
        return new Load(messages, threads, work, keys, bodyBytes, count, persistent);
    }

    Load nonPersistent() {
        return new Load(messages, threads, work, keys, bodyBytes, outputs, false);
    }

    boolean keyed() {
        return keys > 0;
    }

    String body() {
        return new SplittableRandom(bodyBytes)
                .ints(bodyBytes, 'a', 'z' + 1)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    /** The most messages that a raw JMS transaction takes: enough to hide the disk sync, but only a few megabytes. */
    int batch() {
        return Math.max(1, Math.min(500, (8 << 20) / bodyBytes));
    }

    /** Returns each message's key, the same on every call; empty without keys. */
    int[] keyOfEach() {
        if (!keyed()) {
            return new int[0];
        }
        double[] cumulative = new double[keys];
        Arrays.setAll(cumulative, rank -> Math.pow(rank + 1.0, -ZIPF_EXPONENT));
        Arrays.parallelPrefix(cumulative, Double::sum);
        return new SplittableRandom(keys)
                .doubles(messages, 0, cumulative[keys - 1])
                .mapToInt(draw -> Arrays.binarySearch(cumulative, draw))
                .map(found -> found < 0 ? -found - 1 : found)
                .toArray();
    }
}
