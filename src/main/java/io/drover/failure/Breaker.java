package io.drover.failure;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.LongSupplier;

/**
 * Decides when everything is failing. It trips after a run of failures of distinct messages, then alternates between
 * waiting and rounds of probes until one succeeds. Waits and rounds both double, so an outage is probed gently and a
 * run of bad messages is crossed quickly. Thread-safe.
 */
final class Breaker {
    enum State {
        CLOSED,
        WAITING,
        PROBING
    }

    static final long FIRST_WAIT = MILLISECONDS.toNanos(100);
    static final long LONGEST_WAIT = SECONDS.toNanos(15);
    private static final int LARGEST_ROUND = 128;

    private final int threshold;
    private final LongSupplier clock;
    // A message counts once. Bad messages that come back from a retry together must not look like an outage.
    private final Recent<Boolean> failed = new Recent<>();
    private volatile boolean open;
    // Whether the broker takes the outputs can be known long after the route has run. Each kind of failure has its
    // own run, so that neither depends on how far commits lag behind.
    private volatile int failures;
    private volatile int refusals;
    private volatile long probeAt;
    private int round;
    private int probesLeft;

    /** @param threshold 0 for never */
    Breaker(int threshold, LongSupplier clock) {
        this.threshold = threshold;
        this.clock = clock;
    }

    State state() {
        if (!open) {
            return State.CLOSED;
        }
        return nanosToProbe() > 0 ? State.WAITING : State.PROBING;
    }

    long nanosToProbe() {
        return probeAt - clock.getAsLong();
    }

    boolean hasFailed(String id) {
        return failed.get(id) != null;
    }

    /** Records that a message went through the route. */
    void handled() {
        if (failures > 0) {
            synchronized (this) {
                failures = 0;
            }
        }
    }

    /**
     * Records that a handled message's outputs were not refused. Only a probe closes the breaker: other work began
     * before the trouble did.
     *
     * @return whether it closed
     */
    boolean accepted(boolean probe) {
        if (refusals == 0 && !open) {
            return false;
        }
        synchronized (this) {
            boolean closes = open && probe;
            open &= !probe;
            refusals = 0;
            return closes;
        }
    }

    /**
     * Records a failure, and returns whether it started a wait.
     *
     * @param refusal whether the route had succeeded, and the broker refused an output
     */
    synchronized boolean failed(String id, boolean probe, boolean refusal) {
        if (threshold == 0) {
            return false;
        }
        boolean distinct = failed.put(id, true);
        if (open) {
            return probe && --probesLeft == 0 && startWait(round + 1);
        }
        if (distinct && refusal) {
            refusals = refusals + 1;
        } else if (distinct) {
            failures = failures + 1;
        }
        return failures + refusals >= threshold && startWait(0);
    }

    private boolean startWait(int number) {
        round = Math.min(number, 16);
        probesLeft = Math.min(LARGEST_ROUND, 1 << round);
        probeAt = clock.getAsLong() + Math.min(LONGEST_WAIT, FIRST_WAIT << round);
        open = true;
        return true;
    }
}
