package io.drover.app.bench;

import java.util.SplittableRandom;

/**
 * What the handler does with each message. It depends only on the message's number, so all contenders get equal work.
 *
 * @param micros how long an ordinary message takes
 * @param slowMicros how long one that the shape picks takes
 */
record Work(int micros, int slowMicros, Shape shape) {
    static final Work NONE = steady(0);

    enum Shape {
        STEADY,
        /** One message in each 50 is slow. */
        UNEVEN,
        /** One message in each 100 fails its first attempt. */
        FAILING,
        /** The middle 4% of a run is slow. Here a message's number is its turn at the handler. */
        PHASED
    }

    static Work steady(int millis) {
        return new Work(millis * 1000, 0, Shape.STEADY);
    }

    static Work uneven(int millis, int slowMillis) {
        return new Work(millis * 1000, slowMillis * 1000, Shape.UNEVEN);
    }

    static Work failing(int millis) {
        return new Work(millis * 1000, 0, Shape.FAILING);
    }

    static Work phased(int slowMillis) {
        return new Work(0, slowMillis * 1000, Shape.PHASED);
    }

    /** Whether the handler, not the broker, sets the limit. */
    boolean sleeps() {
        return micros > 0;
    }

    int microsFor(int number, int messages) {
        boolean slow = switch (shape) {
            case UNEVEN -> picked(number, 50);
            case PHASED -> phaseOf(number, messages) == 1;
            case STEADY, FAILING -> false;
        };
        return slow ? slowMicros : micros;
    }

    boolean failsOnce(int number) {
        return shape == Shape.FAILING && picked(number, 100);
    }

    /** Returns 0 before the slow stretch of a phased backlog, 1 in it and 2 after it. */
    static int phaseOf(int number, int messages) {
        long percent = 100L * number / messages;
        return percent < 48 ? 0 : percent < 52 ? 1 : 2;
    }

    /** A fixed place in each block would fall in step with round-robin dispatch and always hit the same consumers. */
    private static boolean picked(int number, int block) {
        return number % block == new SplittableRandom(number / block).nextInt(block);
    }
}
