package io.drover.dispatch;

import io.drover.failure.Settlement;
import io.drover.failure.Transaction;
import io.drover.failure.Verdict;
import io.drover.provider.Subscription;
import jakarta.jms.JMSException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The life of one subscription, and its committer: the one thread that settles whatever has finished, in the order of
 * finishing. A key's next message starts only after the last has been handed in here, so that order keeps key order.
 */
final class Epoch {
    private static final int LARGEST_GROUP = 1_024;

    private final Subscription subscription;
    private final Window window;
    private final Settlement settlement;
    private final int commitBatch;
    private final AtomicInteger unsettled = new AtomicInteger();
    private final AtomicInteger uncommitted = new AtomicInteger();
    private final ConcurrentLinkedQueue<Verdict.Settle> finished = new ConcurrentLinkedQueue<>();
    private final CountDownLatch committerEnded = new CountDownLatch(1);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile @Nullable Thread committer;
    private volatile boolean parked;
    private volatile boolean over;

    Epoch(Subscription subscription, Window window, Settlement settlement, int commitBatch) {
        this.subscription = subscription;
        this.window = window;
        this.settlement = settlement;
        this.commitBatch = Math.min(commitBatch, LARGEST_GROUP);
    }

    Subscription subscription() {
        return subscription;
    }

    Window window() {
        return window;
    }

    /** Returns how many of its messages are running or waiting for their commit. */
    int unsettled() {
        return unsettled.get();
    }

    /** Returns how many of its messages are waiting for their commit. */
    int uncommitted() {
        return uncommitted.get();
    }

    void started() {
        unsettled.incrementAndGet();
    }

    /** Notes that a started message is not to be settled yet. */
    void putBack() {
        unsettled.decrementAndGet();
        subscription.wake();
    }

    void finished(Verdict.Settle verdict) {
        uncommitted.incrementAndGet();
        finished.add(verdict);
        if (parked) {
            LockSupport.unpark(committer);
        }
    }

    /** Whether its work is void. */
    boolean over() {
        return over;
    }

    /** Ends it with an error, which {@link #check} passes to the dispatcher. */
    void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
        over = true;
        subscription.wake();
    }

    void check() throws JMSException {
        Throwable cause = failure.get();
        if (cause instanceof JMSException error) {
            throw error;
        }
        if (cause != null) {
            throw new IllegalStateException(cause.toString(), cause);
        }
    }

    /** The committer's loop. */
    void commitUntilOver() {
        committer = Thread.currentThread();
        try (Transaction transaction = settlement.on(subscription)) {
            while (!over) {
                if (!commitGroup(transaction)) {
                    parked = true;
                    if (finished.isEmpty() && !over) {
                        LockSupport.park(this);
                        Thread.interrupted();
                    }
                    parked = false;
                }
            }
        } catch (JMSException | RuntimeException | Error e) {
            fail(e);
        } finally {
            committerEnded.countDown();
        }
    }

    /** The broker works through one group while the sends of the next are written. */
    private boolean commitGroup(Transaction transaction) throws JMSException {
        long early = addFinished(transaction);
        if (transaction.size() == 0) {
            return false;
        }
        transaction.awaitCommit();
        long bytes = early + addFinished(transaction);
        int messages = transaction.size();
        transaction.commitBehind(() -> {
            window.settled(messages, bytes);
            uncommitted.addAndGet(-messages);
            unsettled.addAndGet(-messages);
            subscription.wake();
        });
        return true;
    }

    /** Returns the bytes that the added messages take in the window. */
    private long addFinished(Transaction transaction) throws JMSException {
        // Half the window at most, so that the performers have the other half meanwhile.
        int most = Math.min(commitBatch, Math.max(1, (window.held() + 1) / 2));
        long bytes = 0;
        while (transaction.size() < most && !finished.isEmpty()) {
            Verdict.Settle verdict = finished.remove();
            transaction.add(verdict);
            bytes += verdict.envelope().received().bytes();
        }
        return bytes;
    }

    /** Stops the committer and waits for it: a commit after the subscription has closed would acknowledge nothing. */
    void end() {
        over = true;
        LockSupport.unpark(committer);
        try {
            committerEnded.await();
        } catch (InterruptedException e) {
            subscription.link().fail(e);
        }
    }
}
