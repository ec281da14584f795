package io.drover.failure;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.delivery.Envelope;
import io.drover.observe.Counters;
import io.drover.provider.Output;
import io.drover.provider.Received;
import io.drover.provider.RefusedException;
import io.drover.provider.Subscription;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts verdicts into a transaction and commits it. Thread-safe. */
public final class Settlement {
    private static final Logger LOG = LoggerFactory.getLogger(Settlement.class);
    private static final long WARY_FOR = SECONDS.toNanos(30);

    private final String routeId;
    private final Gate gate;
    private final Counters counters;
    // A refused send spoils its transaction. The message comes back, and is then failed without being run again.
    private final Recent<Throwable> refusals = new Recent<>();
    private volatile boolean everRefused;
    private volatile long refusedAt;

    Settlement(String routeId, Gate gate, Counters counters) {
        this.routeId = routeId;
        this.gate = gate;
        this.counters = counters;
    }

    /** Whether a refusal may be near: an unconfirmed one loses the connection, and its message is redelivered. */
    public boolean needsCare(Envelope envelope) {
        return envelope.received().redelivered() || wary();
    }

    private boolean wary() {
        return everRefused && System.nanoTime() - refusedAt < WARY_FOR;
    }

    @Nullable
    Throwable takeRefusal(Envelope envelope) {
        return refusals.remove(envelope.brokerId());
    }

    /** Starts a subscription's series of transactions, for one thread. */
    public Transaction on(Subscription subscription) {
        return new Transaction(subscription);
    }

    /** The open transaction of one subscription. Closing it counts what was left uncommitted as lost. */
    public final class Transaction implements AutoCloseable {
        private final Subscription subscription;
        private final List<Verdict.Settle> verdicts = new ArrayList<>();
        private int lostReplies;

        private Transaction(Subscription subscription) {
            this.subscription = subscription;
        }

        public int size() {
            return verdicts.size();
        }

        /** Makes a verdict's sends. After an exception the subscription must be closed. */
        public void add(Verdict.Settle verdict) throws JMSException {
            verdicts.add(verdict);
            for (Output output : verdict.outputs()) {
                try {
                    subscription.send(output, verdict.careful() || output.toTemporary());
                } catch (RefusedException e) {
                    if (!output.toTemporary() || e.forLackOfSpace()) {
                        refused(verdict, e);
                        throw e;
                    }
                    // The requester has gone, which doesn't undo the work.
                    lostReplies++;
                }
            }
        }

        public void commit() throws JMSException {
            if (verdicts.isEmpty()) {
                return;
            }
            List<Received> settled = new ArrayList<>(verdicts.size());
            verdicts.forEach(verdict -> settled.add(verdict.envelope().received()));
            try {
                subscription.commit(settled);
            } catch (JMSSecurityException e) {
                // Some brokers confirm no send inside a transaction, and refuse it here.
                if (verdicts.size() == 1) {
                    refused(verdicts.get(0), e);
                }
                throw e;
            }
            counters.add(Counters.Count.COMMITS, 1);
            counters.add(Counters.Count.LOST_REPLIES, lostReplies);
            verdicts.forEach(this::committed);
            verdicts.clear();
            lostReplies = 0;
        }

        private void committed(Verdict.Settle verdict) {
            counters.add(
                    switch (verdict.kind()) {
                        case COMPLETED -> Counters.Count.COMPLETED;
                        case RETRY -> Counters.Count.RETRIES;
                        case DEAD_LETTER -> Counters.Count.DEAD_LETTERS;
                    },
                    1);
            if (verdict.careful() && verdict.kind() == Verdict.Kind.COMPLETED) {
                gate.succeeded(verdict.probe());
            }
        }

        @Override
        public void close() {
            if (!verdicts.isEmpty()) {
                counters.add(Counters.Count.ROLLBACKS, 1);
                counters.add(Counters.Count.WASTED, verdicts.size());
                verdicts.clear();
            }
        }
    }

    private void refused(Verdict.Settle verdict, JMSException refusal) {
        boolean full = refusal instanceof RefusedException refused && refused.forLackOfSpace();
        if (verdict.kind() == Verdict.Kind.COMPLETED && !full) {
            refusals.put(verdict.envelope().brokerId(), refusal);
        } else if (!wary()) {
            LOG.warn(
                    "Route \"{}\": message {} stays on its queue and will be tried again, because {}",
                    routeId,
                    verdict.envelope().id(),
                    Copies.summary(refusal));
        }
        refusedAt = System.nanoTime();
        everRefused = true;
    }
}
