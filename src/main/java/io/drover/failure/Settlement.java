package io.drover.failure;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.delivery.Envelope;
import io.drover.observe.Counters;
import io.drover.provider.RefusedException;
import io.drover.provider.Subscription;
import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts transactions, and remembers the sends that the broker has refused. Thread-safe. */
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
        return new Transaction(this, subscription, gate, counters);
    }

    void refused(Verdict.Settle verdict, JMSException refusal) {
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
