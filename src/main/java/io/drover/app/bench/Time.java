package io.drover.app.bench;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.locks.LockSupport;

/** A clock as cheap as {@link System#nanoTime} whose readings can be compared between processes on one machine. */
final class Time {
    static final double NANOS_PER_SECOND = 1e9;
    static final double NANOS_PER_MILLI = 1e6;

    @SuppressWarnings("TimeInStaticInitializer") // The gap between two clocks, which is the same at any time.
    private static final long OFFSET = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) - System.nanoTime();

    private Time() {}

    /** Returns nanoseconds since the epoch. */
    static long now() {
        return OFFSET + System.nanoTime();
    }

    static double secondsSince(long start) {
        return (now() - start) / NANOS_PER_SECOND;
    }

    static double perSecond(long count, long nanos) {
        return count * NANOS_PER_SECOND / Math.max(1, nanos);
    }

    /** Java 17's {@code Thread.sleep} rounds to whole milliseconds. */
    static void sleepUntil(long deadline) throws InterruptedException {
        for (long left = deadline - now(); left > 0; left = deadline - now()) {
            LockSupport.parkNanos(left);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
    }
}
