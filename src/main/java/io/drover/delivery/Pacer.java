package io.drover.delivery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.function.LongSupplier;

/** Spaces the starts of a route's messages to keep {@code maxRate}. Thread-safe. */
public final class Pacer {
    /** Turns missed this recently are made up, so that late wake-ups don't lower the rate. */
    public static final long SLACK = MILLISECONDS.toNanos(20);

    private final LongSupplier clock;
    private volatile double rate;
    private double owed;
    private long since;

    public Pacer(LongSupplier clock) {
        this.clock = clock;
    }

    /** Sets the rate; 0 is no limit. */
    public synchronized void limit(double perSecond) {
        if (perSecond != rate) {
            rate = perSecond;
            owed = 0;
            since = clock.getAsLong();
        }
    }

    public double rate() {
        return rate;
    }

    /** Books the next turn, and returns the nanoseconds until it comes. */
    public long reserve() {
        return rate == 0 ? 0 : book();
    }

    private synchronized long book() {
        if (rate == 0) {
            return 0;
        }
        long now = clock.getAsLong();
        double wait = Math.max(owed - (double) (now - since), (double) -SLACK);
        owed = wait + 1e9 / rate;
        since = now;
        return (long) Math.max(0, wait);
    }
}
