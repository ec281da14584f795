package io.drover.competing;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.LongSupplier;

/**
 * How many consumers to run. It doubles them while they are all busy and the last doubling paid, takes a doubling back
 * that didn't, and shrinks to fit after a quiet spell. For one thread.
 */
final class ScalingPolicy {
    private static final double BUSY = 0.85;
    private static final double QUIET = 0.5;
    private static final double PAYS = 1.15;
    private static final int SAMPLES_TO_JUDGE = 8;
    private static final long QUIET_FOR = SECONDS.toNanos(5);
    private static final long REST_AFTER_MISS = SECONDS.toNanos(10);

    private final LongSupplier clock;
    private int before;
    private double rateBefore;
    private int strikes;
    private long restUntil;
    private long quietSince;
    private double busiestWhileQuiet;

    /**
     * What the consumers did in one period.
     *
     * @param busy the mean number of them that had work
     */
    record Sample(int consumers, double busy, long finished, long nanos) {}

    ScalingPolicy(LongSupplier clock) {
        this.clock = clock;
        this.restUntil = clock.getAsLong();
        this.quietSince = restUntil;
    }

    int next(Sample sample, int min, int max) {
        return Math.max(min, Math.min(max, unbounded(sample, max)));
    }

    private int unbounded(Sample sample, int max) {
        long now = clock.getAsLong();
        int consumers = sample.consumers();
        double share = sample.busy() / consumers;
        if (share >= QUIET) {
            quietSince = now;
            busiestWhileQuiet = 0;
        }
        if (share >= BUSY) {
            return whenBusy(sample, max, now);
        }
        before = 0;
        busiestWhileQuiet = Math.max(busiestWhileQuiet, sample.busy());
        if (now - quietSince < QUIET_FOR) {
            return consumers;
        }
        int enough = (int) Math.ceil(busiestWhileQuiet * 1.5);
        quietSince = now;
        busiestWhileQuiet = 0;
        return Math.min(consumers, enough);
    }

    private int whenBusy(Sample sample, int max, long now) {
        int consumers = sample.consumers();
        double rate = (double) sample.finished() / (double) sample.nanos();
        if (before > 0 && rate < rateBefore * (1 + (PAYS - 1) * (consumers - before) / before)) {
            // New consumers spend part of their first period connecting, so one poor sample proves nothing.
            if (++strikes < 3) {
                return consumers;
            }
            int fewer = before;
            before = 0;
            restUntil = now + REST_AFTER_MISS;
            return fewer;
        }
        before = 0;
        strikes = 0;
        if (consumers >= max || now - restUntil < 0) {
            return consumers;
        }
        // Work too slow to measure is waiting on something, and more consumers are the cure for that.
        if (sample.finished() >= SAMPLES_TO_JUDGE) {
            before = consumers;
            rateBefore = rate;
        }
        return consumers * 2;
    }
}
