package io.drover.competing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * How many messages one consumer may hold: as many as it will finish in a moment, so that it is never short of fast work
 * and never sits on slow work. For one thread.
 */
final class PrefetchPolicy {
    /** A message that takes this long shows that what is behind it may be slow too. */
    static final long SLOW = MILLISECONDS.toNanos(50);

    static final int MOST = 512;
    private static final long WORK_AHEAD = MILLISECONDS.toNanos(40);
    private static final long HOARD = MILLISECONDS.toNanos(200);
    private static final int WORTH_FETCHING = 4;

    private double meanNanos = -1;
    private double meanBytes;
    private int fastInARow;
    private int restraint;

    void record(long nanos, int bytes) {
        // One outlier empties the buffer anyway; capped, it doesn't keep it empty for long.
        long sample = Math.min(nanos, SLOW);
        meanNanos = meanNanos < 0 ? sample : meanNanos + (sample - meanNanos) / 8;
        meanBytes = Math.max(bytes, meanBytes + (bytes - meanBytes) / 64);
        fastInARow = nanos >= SLOW ? 0 : Math.min(MOST, fastInARow + 1);
        restraint = Math.max(0, restraint - 1);
    }

    /** Notes a quiet spell, after which the work may be of another kind. */
    void idle() {
        fastInARow = 0;
    }

    /** Keeps the prefetch at 1 for this many messages. */
    void restrain(int messages) {
        restraint = messages;
    }

    /** Returns the prefetch, which grows no faster than the evidence for it. */
    int target(long byteBudget) {
        double byTime = WORK_AHEAD / Math.max(1, meanNanos);
        if (restraint > 0 || byTime < WORTH_FETCHING) {
            return 1;
        }
        return within(Math.min(byTime, 4.0 * fastInARow), byteBudget);
    }

    /** Returns the prefetch for a consumer whose messages no other may take. */
    int targetWhenPinned(long byteBudget) {
        return within(MOST, byteBudget);
    }

    private int within(double wanted, long byteBudget) {
        // A power of two seldom changes, and each change is a packet. Beside large messages that costs nothing.
        int steady = Integer.highestOneBit((int) Math.min(wanted, MOST));
        return (int) Math.max(1, Math.min(steady, byteBudget / Math.max(1, meanBytes)));
    }

    /** Whether this many fetched messages would be done sooner if they were given back. */
    boolean hoards(int buffered) {
        return buffered > 0 && (fastInARow == 0 || buffered * meanNanos > HOARD);
    }
}
