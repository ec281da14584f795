package io.drover.competing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.function.LongSupplier;

/** When a consumer that has more messages at hand commits all the same. For one thread. */
final class CommitPolicy {
    static final long USUAL_GROUP = MILLISECONDS.toNanos(10);
    static final long LONGEST_GROUP = MILLISECONDS.toNanos(50);

    private final int commitBatch;
    private final LongSupplier clock;
    private long dueAt;

    /** @param commitBatch the most messages in a transaction */
    CommitPolicy(int commitBatch, LongSupplier clock) {
        this.commitBatch = commitBatch;
        this.clock = clock;
    }

    /**
     * Notes that the first message of a transaction starts. A backlog drains faster in fewer commits, so the group may
     * last a tenth of the time that this message has waited already.
     */
    void open(long queuedNanos) {
        dueAt = clock.getAsLong() + Math.max(USUAL_GROUP, Math.min(LONGEST_GROUP, queuedNanos / 10));
    }

    /**
     * A group takes at most half the prefetch, so that the other half is there to work on while the broker refills.
     *
     * @param blocked whether a commit would have to wait for the one before it, in which case the group may as well grow
     */
    boolean due(int finished, int prefetch, boolean blocked) {
        boolean ripe = finished >= prefetch / 2 || clock.getAsLong() - dueAt >= 0;
        return finished >= commitBatch || (ripe && !blocked);
    }
}
