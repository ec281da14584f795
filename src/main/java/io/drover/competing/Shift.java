package io.drover.competing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.delivery.Envelope;
import io.drover.delivery.Pacer;
import io.drover.failure.Attempts;
import io.drover.failure.Gate;
import io.drover.failure.RouteParts;
import io.drover.failure.Transaction;
import io.drover.failure.Verdict;
import io.drover.provider.Received;
import io.drover.provider.Subscription;
import jakarta.jms.JMSException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A consumer's work on one subscription: receive, attempt, and commit in groups. For its worker's thread. */
final class Shift {
    private static final long AFTER_VOID = MILLISECONDS.toNanos(200);
    private static final long IDLE = SECONDS.toNanos(1);

    /** Time for the broker to act on one packet before the next arrives, however far away it is. */
    private static final long TO_DISPATCH = MILLISECONDS.toNanos(3);

    /** A message that was in the broker for longer than its sender's commit takes is likely to have more behind it. */
    private static final long BACKLOG = MILLISECONDS.toNanos(20);

    private final Worker worker;
    private final CompetingIntake pool;
    private final RouteParts parts;
    private final Gate gate;
    private final CompetingIntake.Tuning tuning;
    private final PrefetchPolicy prefetchPolicy;
    private final CommitPolicy commitPolicy;
    private final BusyClock busy;
    private final Subscription subscription;
    private final Transaction transaction;
    private final Gate.Access access;
    private final boolean settlesLate;
    private volatile boolean handling;
    private int prefetch;
    private @Nullable Received successor;

    Shift(Worker worker, CompetingIntake pool, Transaction transaction, Gate.Access access) {
        this.worker = worker;
        this.pool = pool;
        this.parts = pool.parts();
        this.gate = parts.gate();
        this.tuning = pool.tuning();
        this.prefetchPolicy = worker.prefetchPolicy();
        this.commitPolicy = new CommitPolicy(tuning.commitBatch(), System::nanoTime);
        this.busy = worker.busy();
        this.settlesLate = parts.provider().settlesLate();
        this.subscription = transaction.subscription();
        this.transaction = transaction;
        this.access = access;
        this.prefetch = tuning.prefetch() > 0 ? target() : 1;
    }

    Subscription subscription() {
        return subscription;
    }

    /** Returns how many messages are running or waiting for their commit. Any thread may call this. */
    int unsettled() {
        return (handling ? 1 : 0) + transaction.unsettled();
    }

    private boolean over() {
        return worker.retired() || subscription.halted() || gate.access() != access;
    }

    void work() throws JMSException {
        while (true) {
            long paced = awaitTurn();
            Received received = next();
            if (received == null) {
                commit();
                return;
            }
            if (!handle(Envelope.open(received), paced)) {
                return;
            }
        }
    }

    /** Waits for a turn under {@code maxRate}, and returns how long that took. */
    private long awaitTurn() {
        double rate = parts.pacer().rate();
        long wait = parts.pacer().reserve();
        if (wait > 0) {
            busy.set(false);
            boolean cutShort = gate.await(() -> over() || parts.pacer().rate() != rate, wait);
            return cutShort && !over() ? awaitTurn() : wait;
        }
        return 0;
    }

    /** Returns the next message, committing first if none is at hand, or null when the shift is over. */
    private @Nullable Received next() throws JMSException {
        if (over()) {
            return null;
        }
        Received received = atHand();
        if (received != null) {
            return received;
        }
        if (transaction.size() > 0) {
            commitBehind();
        }
        busy.set(false);
        long idleSince = System.nanoTime();
        while (!over()) {
            subscription.prefetch(prefetch);
            received = subscription.receive(IDLE);
            long waited = System.nanoTime() - idleSince;
            if (received != null) {
                handling = true;
                // A turn that was booked long ago would let all idle consumers start at once.
                if (waited > Pacer.SLACK) {
                    awaitTurn();
                }
                return over() && settlesLate ? null : received;
            }
            if (waited >= IDLE) {
                prefetchPolicy.idle();
                prefetch = target();
            }
        }
        return null;
    }

    /** Returns a message that has come by the time that the open transaction could be committed. */
    private @Nullable Received atHand() throws JMSException {
        Received fetched = successor;
        successor = null;
        if (fetched != null || transaction.size() == 0) {
            return fetched;
        }
        if (subscription.buffered() == 0) {
            transaction.awaitCommit();
        }
        return subscription.receive(0);
    }

    /** Returns false if the message has to be given back, which ends the shift. */
    private boolean handle(Envelope envelope, long pacedNanos) throws JMSException {
        boolean alone = parts.settlement().needsCare(envelope);
        if (alone) {
            commitNeighbours();
        }
        if (transaction.size() == 0) {
            commitPolicy.open(subscription.queuedNanos());
        }
        handling = true;
        busy.set(true);
        long began = System.nanoTime();
        var turn = new Attempts.Turn(envelope, subscription, envelope.grouped(), access == Gate.Access.PROBE);
        Verdict verdict = pool.attempts().make(turn, worker.lane());
        prefetchPolicy.record(
                System.nanoTime() - began + pacedNanos, envelope.received().bytes());
        while (verdict instanceof Verdict.Again again && waitInPlace(again.delay())) {
            verdict = pool.attempts().make(turn, worker.lane());
        }
        if (!(verdict instanceof Verdict.Settle settle)) {
            commitNeighbours();
            subscription.link().check();
            // Camel is not ready for the route's work, and asking again at once would spin.
            gate.await(this::over, AFTER_VOID);
            return false;
        }
        transaction.add(settle);
        handling = false;
        // Without late settlement, a message of a group could never be left out of its neighbours' commit.
        boolean mayGroup = !alone && !pool.sparse() && (settlesLate || !envelope.grouped());
        if (!mayGroup) {
            commit();
        } else if (commitPolicy.due(transaction.size(), Math.min(prefetch, target()), blocked())) {
            fetchSuccessor();
            commitBehind();
        }
        return true;
    }

    /** A buffer that is to go back is not worked on meanwhile. */
    private boolean blocked() {
        return transaction.committing() && subscription.buffered() > 0 && !hoarding();
    }

    private boolean hoarding() {
        return tuning.prefetch() == 0 && !subscription.pinned() && prefetchPolicy.hoards(subscription.buffered());
    }

    /**
     * A consumer that holds one message at a time would be idle during each commit. It is free now, so it may take
     * its next message first without keeping that from anyone.
     */
    private void fetchSuccessor() throws JMSException {
        boolean oneAtATime = prefetch == 1 && target() == 1 && tuning.prefetch() == 0;
        if (oneAtATime
                && subscription.queuedNanos() > BACKLOG
                && access == Gate.Access.OPEN
                && parts.pacer().rate() == 0) {
            subscription.prefetch(2);
            successor = subscription.receive(TO_DISPATCH);
        }
    }

    /** Waits for a grouped message's retry, and returns whether to make it. Its group can't overtake it here. */
    private boolean waitInPlace(Duration delay) throws JMSException {
        commitNeighbours();
        busy.set(false);
        gate.await(() -> over() || !subscription.link().healthy(), delay.toNanos());
        busy.set(true);
        return !over() && subscription.link().healthy();
    }

    /** Commits the finished messages without the one in hand, where the provider can. */
    private void commitNeighbours() throws JMSException {
        if (settlesLate) {
            transaction.commitBehind();
            transaction.awaitCommit();
        }
    }

    private void commit() throws JMSException {
        if (transaction.size() > 0) {
            commitBehind();
        }
        transaction.awaitCommit();
    }

    /** Commits while the next messages are worked on. */
    private void commitBehind() throws JMSException {
        int previous = prefetch;
        prefetch = target();
        // Before the commit, because the commit is what makes the broker send more.
        subscription.prefetch(pool.sparse() || over() ? 0 : prefetch);
        boolean hoarding = hoarding();
        transaction.commitBehind();
        if (hoarding && previous > 1) {
            transaction.awaitCommit();
            giveBack(previous);
        }
    }

    private void giveBack(int held) throws JMSException {
        subscription.release();
        // The broker puts a second lot behind what is left of the first, which would upset a lone consumer's order.
        if (pool.size() == 1) {
            prefetchPolicy.restrain(held);
        }
    }

    private int target() {
        if (access == Gate.Access.PROBE || pool.sparse()) {
            return 1;
        }
        if (tuning.prefetch() > 0) {
            return tuning.prefetch();
        }
        long byteBudget = tuning.byteBudget() / Math.max(1, pool.size());
        return subscription.pinned() ? prefetchPolicy.targetWhenPinned(byteBudget) : prefetchPolicy.target(byteBudget);
    }
}
