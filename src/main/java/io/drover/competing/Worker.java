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
import io.drover.observe.Lane;
import io.drover.provider.Received;
import io.drover.provider.Subscription;
import jakarta.jms.JMSException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One competing consumer. All but the volatile fields belong to its thread. */
final class Worker {
    private static final long AFTER_VOID = MILLISECONDS.toNanos(200);
    private static final long IDLE = SECONDS.toNanos(1);

    private final Lane lane;
    private final RouteParts parts;
    private final Gate gate;
    private final Attempts attempts;
    private final CompetingIntake.Tuning tuning;
    private final CompetingIntake pool;
    private final PrefetchPolicy prefetchPolicy = new PrefetchPolicy();
    private final CommitPolicy commitPolicy;
    private final BusyClock busy = new BusyClock();
    private volatile boolean retired;
    private volatile boolean handling;
    private volatile @Nullable Transaction current;

    Worker(Lane lane, RouteParts parts, Attempts attempts, CompetingIntake.Tuning tuning, CompetingIntake pool) {
        this.lane = lane;
        this.parts = parts;
        this.gate = parts.gate();
        this.attempts = attempts;
        this.tuning = tuning;
        this.pool = pool;
        this.commitPolicy = new CommitPolicy(tuning.commitBatch(), System::nanoTime);
    }

    Lane lane() {
        return lane;
    }

    void retire() {
        retired = true;
    }

    boolean retired() {
        return retired;
    }

    int unsettled() {
        Transaction transaction = current;
        return transaction == null ? 0 : (handling ? 1 : 0) + transaction.unsettled();
    }

    int held() {
        Transaction transaction = current;
        return transaction == null
                ? 0
                : unsettled() + transaction.subscription().buffered();
    }

    /** Stops the flow to this consumer, if it is about to give its messages back. */
    void halt() {
        Transaction transaction = current;
        Subscription subscription = transaction == null ? null : transaction.subscription();
        if (subscription != null && !subscription.halted()) {
            try {
                subscription.halt();
            } catch (JMSException e) {
                subscription.link().fail(e);
            }
        }
    }

    long takeBusyNanos() {
        return busy.take();
    }

    void run() {
        gate.persist(() -> !retired, () -> {
            long seen = gate.version();
            Gate.Access access = gate.access();
            if (access == Gate.Access.OPEN) {
                return serve(access);
            }
            if (access == Gate.Access.PROBE && gate.claimProbe()) {
                try {
                    return serve(access);
                } finally {
                    gate.releaseProbe();
                }
            }
            gate.await(
                    () -> gate.version() != seen || gate.access() != access || gate.stopping() || retired,
                    Long.MAX_VALUE);
            return true;
        });
    }

    private boolean serve(Gate.Access access) {
        return parts.links().use(lane.id() - 1, link -> {
            try (Subscription subscription = link.subscribe(parts.source(), sparse() ? 0 : 1);
                    Transaction transaction = parts.settlement().on(subscription)) {
                current = transaction;
                parts.links().subscribed();
                new Shift(subscription, transaction, access).work();
                if (subscription.pinned() && !retired && gate.access() != Gate.Access.OPEN) {
                    pool.haltAll();
                }
            } finally {
                current = null;
                handling = false;
                busy.set(false);
            }
        });
    }

    /** Whether turns under {@code maxRate} are so far apart that a consumer should hold nothing between them. */
    private boolean sparse() {
        double rate = parts.pacer().rate();
        return rate > 0 && pool.size() * 1e9 / rate > Pacer.SLACK;
    }

    /** The life of one subscription. */
    private final class Shift {
        private final Subscription subscription;
        private final Transaction transaction;
        private final Gate.Access access;
        private final boolean settlesLate = parts.provider().settlesLate();
        private int prefetch;

        Shift(Subscription subscription, Transaction transaction, Gate.Access access) {
            this.subscription = subscription;
            this.transaction = transaction;
            this.access = access;
            this.prefetch = tuning.prefetch() > 0 ? target() : 1;
        }

        private boolean over() {
            return retired || subscription.halted() || gate.access() != access;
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
            Received received = transaction.unsettled() > 0 ? subscription.receive(0) : null;
            if (received != null) {
                return received;
            }
            commit();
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

        /** Returns false if the message has to be given back, which ends the shift. */
        private boolean handle(Envelope envelope, long pacedNanos) throws JMSException {
            boolean alone = parts.settlement().needsCare(envelope);
            if (alone) {
                commitNeighbours();
            }
            if (transaction.size() == 0) {
                commitPolicy.open();
            }
            handling = true;
            busy.set(true);
            long began = System.nanoTime();
            var turn = new Attempts.Turn(envelope, subscription, envelope.grouped(), access == Gate.Access.PROBE);
            Verdict verdict = attempts.make(turn, lane);
            prefetchPolicy.record(
                    System.nanoTime() - began + pacedNanos, envelope.received().bytes());
            while (verdict instanceof Verdict.Again again && waitInPlace(again.delay())) {
                verdict = attempts.make(turn, lane);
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
            boolean mayGroup = !alone && !sparse() && (settlesLate || !envelope.grouped());
            if (!mayGroup) {
                commit();
            } else if (commitPolicy.due(transaction.size(), Math.min(prefetch, target()))) {
                commitBehind();
            }
            return true;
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
            subscription.prefetch(sparse() || over() ? 0 : prefetch);
            boolean hoarding =
                    tuning.prefetch() == 0 && !subscription.pinned() && prefetchPolicy.hoards(subscription.buffered());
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
            if (access == Gate.Access.PROBE || sparse()) {
                return 1;
            }
            if (tuning.prefetch() > 0) {
                return tuning.prefetch();
            }
            long byteBudget = tuning.byteBudget() / Math.max(1, pool.size());
            return subscription.pinned()
                    ? prefetchPolicy.targetWhenPinned(byteBudget)
                    : prefetchPolicy.target(byteBudget);
        }
    }
}
