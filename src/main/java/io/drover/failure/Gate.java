package io.drover.failure;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.provider.Links;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether a route may take work. Each reason to pause is kept by itself, so that none undoes another. */
public final class Gate {
    private static final Logger LOG = LoggerFactory.getLogger(Gate.class);

    /** Why a route takes no work, apart from its breaker. */
    public enum Reason {
        OPERATOR,
        SUSPENDED,
        STOPPING,
        /** The deadline of a stop has passed: the results of running attempts are void. */
        ABORTED
    }

    /** How much work a route may take. */
    public enum Access {
        OPEN,
        /** One message at a time, by whoever has claimed the probe. */
        PROBE,
        CLOSED
    }

    private final String routeId;
    private final Breaker breaker;
    private final AtomicBoolean probeClaimed = new AtomicBoolean();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    // Written under the lock. The set is replaced, never changed.
    private volatile Set<Reason> reasons = EnumSet.noneOf(Reason.class);
    private final AtomicLong version = new AtomicLong();
    private volatile String trippedBy = "";

    public Gate(String routeId, int breakerThreshold) {
        this.routeId = routeId;
        this.breaker = new Breaker(breakerThreshold, System::nanoTime);
    }

    /** Adds a quick action that follows every change, to wake threads that wait elsewhere. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    public void set(Reason reason, boolean applies) {
        lock.lock();
        try {
            Set<Reason> next = EnumSet.copyOf(reasons);
            if (applies) {
                next.add(reason);
            } else {
                next.remove(reason);
            }
            reasons = next;
        } finally {
            lock.unlock();
        }
        signal();
    }

    public boolean has(Reason reason) {
        return reasons.contains(reason);
    }

    public boolean stopping() {
        return has(Reason.STOPPING);
    }

    /** Whether a reason other than the breaker applies. */
    public boolean paused() {
        return !reasons.isEmpty();
    }

    public Access access() {
        if (paused()) {
            return Access.CLOSED;
        }
        return switch (breaker.state()) {
            case CLOSED -> Access.OPEN;
            case PROBING -> Access.PROBE;
            case WAITING -> Access.CLOSED;
        };
    }

    public boolean claimProbe() {
        return probeClaimed.compareAndSet(false, true);
    }

    public void releaseProbe() {
        probeClaimed.set(false);
        signal();
    }

    /** Returns the failure that tripped the breaker, or an empty string while it is closed. */
    public String trippedBy() {
        return breaker.state() == Breaker.State.CLOSED ? "" : trippedBy;
    }

    /** Whether the breaker is open and has seen this message fail, so that another would make a better probe. */
    public boolean poorProbe(String id) {
        return breaker.state() != Breaker.State.CLOSED && breaker.hasFailed(id);
    }

    void handled() {
        breaker.handled();
    }

    void accepted(boolean probe) {
        if (breaker.accepted(probe)) {
            LOG.info("Route \"{}\" resumes: a probe succeeded", routeId);
            signal();
        }
    }

    /** Records a failure, and returns whether the breaker was open, in which case the message is not to blame. */
    boolean failed(String id, boolean probe, boolean refusal, Throwable cause) {
        boolean wasOpen = breaker.state() != Breaker.State.CLOSED;
        if (breaker.failed(id, probe, refusal)) {
            trippedBy = Copies.summary(cause);
            if (!wasOpen) {
                LOG.warn(
                        "Route \"{}\" pauses because every message is failing, and will probe until one succeeds: {}",
                        routeId,
                        trippedBy);
            }
            signal();
            return true;
        }
        return wasOpen;
    }

    /** Wakes every waiting thread to look again. */
    public void signal() {
        lock.lock();
        try {
            version.incrementAndGet();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
        listeners.forEach(Runnable::run);
    }

    /** Returns a number that {@link #signal} changes. */
    public long version() {
        return version.get();
    }

    /** Waits until the condition holds, looking again at each change, and returns false if time ran out first. */
    public boolean await(BooleanSupplier condition, long timeoutNanos) {
        long start = System.nanoTime();
        lock.lock();
        try {
            while (!condition.getAsBoolean()) {
                long left = timeoutNanos - (System.nanoTime() - start);
                if (left <= 0) {
                    return false;
                }
                // Time alone turns waiting into probing, and that can happen between the test above and this line.
                long step = breaker.state() == Breaker.State.CLOSED ? left : Math.min(left, Breaker.FIRST_WAIT / 2);
                changed.awaitNanos(step);
            }
            return true;
        } catch (InterruptedException e) {
            // Only a forced stop interrupts, and it closes the gate first.
            return condition.getAsBoolean();
        } finally {
            lock.unlock();
        }
    }

    /** Repeats a job, with back-off after each failure, until the route stops or the job is no longer wanted. */
    public void persist(BooleanSupplier wanted, BooleanSupplier job) {
        int failures = 0;
        while (!stopping() && wanted.getAsBoolean()) {
            long began = System.nanoTime();
            if (job.getAsBoolean()) {
                failures = 0;
            } else {
                // A job that ran for a while had a working connection, so this is a new outage.
                failures = System.nanoTime() - began > SECONDS.toNanos(1) ? 1 : failures + 1;
                await(this::stopping, Links.backOff(failures));
            }
        }
    }
}
