package io.drover.failure;

import io.drover.observe.Counters;
import io.drover.provider.Output;
import io.drover.provider.Received;
import io.drover.provider.RefusedException;
import io.drover.provider.Subscription;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The transactions of one subscription: the open one, and at most one whose commit is under way. For one thread, apart
 * from {@link #unsettled}. After any exception the subscription must be closed.
 */
public final class Transaction implements AutoCloseable {
    private final Settlement settlement;
    private final Subscription subscription;
    private final Gate gate;
    private final Counters counters;
    private final AtomicInteger unsettled = new AtomicInteger();
    private List<Verdict.Settle> open = new ArrayList<>();
    private int lostReplies;
    private CompletableFuture<?> committing = CompletableFuture.completedFuture(open);

    Transaction(Settlement settlement, Subscription subscription, Gate gate, Counters counters) {
        this.settlement = settlement;
        this.subscription = subscription;
        this.gate = gate;
        this.counters = counters;
    }

    public Subscription subscription() {
        return subscription;
    }

    /** Returns how many messages the open transaction has. */
    public int size() {
        return open.size();
    }

    /** Returns how many messages were added and are not known to be committed. */
    public int unsettled() {
        return unsettled.get();
    }

    /** Makes a verdict's sends. */
    public void add(Verdict.Settle verdict) throws JMSException {
        open.add(verdict);
        unsettled.incrementAndGet();
        for (Output output : verdict.outputs()) {
            try {
                subscription.send(output, verdict.careful() || output.toTemporary());
            } catch (RefusedException e) {
                if (!output.toTemporary() || e.forLackOfSpace()) {
                    settlement.refused(verdict, e);
                    throw e;
                }
                // The requester has gone, which doesn't undo the work.
                lostReplies++;
            }
        }
    }

    /** Starts the commit of the open transaction, once the one before it has succeeded. */
    public void commitBehind() throws JMSException {
        commitBehind(() -> {});
    }

    /** Also runs an action after the commit has succeeded, perhaps on the connection's reader thread: it must not block. */
    public void commitBehind(Runnable then) throws JMSException {
        awaitCommit();
        if (open.isEmpty()) {
            return;
        }
        List<Verdict.Settle> verdicts = open;
        int replies = lostReplies;
        List<Received> settled = new ArrayList<>(verdicts.size());
        verdicts.forEach(verdict -> settled.add(verdict.envelope().received()));
        try {
            committing = subscription.commit(settled).thenRun(() -> {
                committed(verdicts, replies);
                then.run();
            });
        } catch (JMSSecurityException e) {
            // Some brokers confirm no send inside a transaction, and refuse it here.
            if (verdicts.size() == 1) {
                settlement.refused(verdicts.get(0), e);
            }
            throw e;
        }
        open = new ArrayList<>();
        lostReplies = 0;
    }

    /** Whether a commit is under way. */
    public boolean committing() {
        return !committing.isDone();
    }

    /** Waits for the commit that is under way, if there is one. */
    public void awaitCommit() throws JMSException {
        Subscription.await(committing);
    }

    private void committed(List<Verdict.Settle> verdicts, int replies) {
        counters.add(Counters.Count.COMMITS, 1);
        counters.add(Counters.Count.LOST_REPLIES, replies);
        for (Verdict.Settle verdict : verdicts) {
            if (verdict.careful() && verdict.kind() == Verdict.Kind.COMPLETED) {
                gate.accepted(verdict.probe());
            }
            counters.add(
                    switch (verdict.kind()) {
                        case COMPLETED -> Counters.Count.COMPLETED;
                        case RETRY -> Counters.Count.RETRIES;
                        case DEAD_LETTER -> Counters.Count.DEAD_LETTERS;
                    },
                    1);
        }
        unsettled.addAndGet(-verdicts.size());
    }

    /** Waits for the commit under way, and counts what is left uncommitted as lost. */
    @Override
    public void close() {
        try {
            awaitCommit();
        } catch (JMSException e) {
            subscription.link().fail(e);
        }
        int lost = unsettled.getAndSet(0);
        if (lost > 0) {
            counters.add(Counters.Count.ROLLBACKS, 1);
            counters.add(Counters.Count.WASTED, lost);
        }
    }
}
