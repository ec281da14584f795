package io.drover.delivery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.observe.Counters;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Enforces {@code processingTimeout}. The attempt runs on a thread of its own, so that its consumer can move on even
 * when the handler ignores the interrupt.
 */
public final class TimeLimit implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TimeLimit.class);
    private static final long GRACE = MILLISECONDS.toNanos(500);
    private static final int MOST_ABANDONED = 16;

    private final String routeId;
    private final Duration limit;
    private final Counters counters;
    private final ExecutorService runners;
    private final Semaphore mayAbandon = new Semaphore(MOST_ABANDONED);

    /** @param limit zero for none */
    public TimeLimit(String routeId, Duration limit, Crew crew, Counters counters) {
        this.routeId = routeId;
        this.limit = limit;
        this.counters = counters;
        this.runners = new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                10,
                SECONDS,
                new SynchronousQueue<>(),
                job -> crew.platformThread("attempt", job));
    }

    /** Runs an attempt. If it is {@code ordered}, nothing may follow it until it has really ended. */
    public Outcome run(Envelope envelope, boolean ordered, Supplier<Outcome> attempt) {
        if (limit.isZero()) {
            return attempt.get();
        }
        Run run = new Run(attempt);
        try {
            runners.execute(run);
            if (run.ended.await(limit.toNanos(), NANOSECONDS)) {
                return Objects.requireNonNull(run.outcome);
            }
            counters.add(Counters.Count.TIMEOUTS, 1);
            TimeoutException timeout =
                    new TimeoutException("no result after processingTimeout (" + limit.toMillis() + " ms)");
            timeout.setStackTrace(run.interrupt());
            if (!run.ended.await(GRACE, NANOSECONDS)) {
                outlast(envelope, run, ordered);
            }
            return new Outcome.Failed(timeout);
        } catch (InterruptedException | RejectedExecutionException e) {
            run.interrupt();
            return new Outcome.Failed(e);
        }
    }

    private void outlast(Envelope envelope, Run run, boolean ordered) throws InterruptedException {
        Exception where = new Exception("The handler is here");
        where.setStackTrace(run.interrupt());
        boolean abandoned = !ordered && run.abandon();
        LOG.warn(
                "Route \"{}\": the handler of message {} ignores its interrupt. Its outputs are discarded, and {}",
                routeId,
                envelope.id(),
                abandoned ? "the message is retried without it" : "the retry waits until it returns",
                where);
        if (!abandoned) {
            run.ended.await();
        }
    }

    /** Ends the idle threads. */
    @Override
    public void close() {
        runners.shutdown();
    }

    /** One attempt. Its monitor keeps an interrupt from reaching the thread's next job. */
    private final class Run implements Runnable {
        private final Supplier<Outcome> attempt;
        private final CountDownLatch ended = new CountDownLatch(1);
        private volatile @Nullable Outcome outcome;
        private @Nullable Thread thread;
        private boolean interrupted;
        private boolean abandoned;

        Run(Supplier<Outcome> attempt) {
            this.attempt = attempt;
        }

        @Override
        public void run() {
            try {
                if (begin()) {
                    outcome = attempt.get();
                }
            } catch (RuntimeException | Error e) {
                outcome = new Outcome.Failed(e);
            } finally {
                end();
            }
        }

        private synchronized boolean begin() {
            thread = Thread.currentThread();
            return !interrupted;
        }

        private synchronized void end() {
            thread = null;
            if (abandoned) {
                mayAbandon.release();
            }
            ended.countDown();
        }

        /** Interrupts the handler and returns where it was. */
        synchronized StackTraceElement[] interrupt() {
            interrupted = true;
            if (thread == null) {
                return new StackTraceElement[0];
            }
            StackTraceElement[] stack = thread.getStackTrace();
            thread.interrupt();
            return stack;
        }

        synchronized boolean abandon() {
            abandoned = ended.getCount() > 0 && mayAbandon.tryAcquire();
            return abandoned;
        }
    }
}
