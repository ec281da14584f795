package io.drover.provider;

import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.springframework.jms.support.JmsUtils;

/**
 * A consumer and the transacted session that settles its messages. One thread receives and one thread settles; they
 * may differ only where the provider {@linkplain Provider#settlesLate settles late}.
 */
public abstract class Subscription implements AutoCloseable {
    static final String DELIVERY_COUNT = "JMSXDeliveryCount";

    private final Link link;
    private final Session session;
    // One anonymous producer, since creating one is a round trip.
    private final MessageProducer producer;

    Subscription(Link link, Session session) throws JMSException {
        this.link = link;
        this.session = session;
        this.producer = session.createProducer(null);
    }

    public final Link link() {
        return link;
    }

    /** Returns the session, for creating messages and destinations only. */
    public final Session session() {
        return session;
    }

    /** Returns the next message, or null after the timeout or a {@link #wake}. A timeout of 0 doesn't wait. */
    public abstract @Nullable Received receive(long timeoutNanos) throws JMSException;

    /** Makes a waiting {@link #receive} return soon. Any thread may call this. */
    public void wake() {}

    /** Sets the most messages that the broker lets this subscription hold unacknowledged; 0 stops the flow. */
    public void prefetch(int messages) throws JMSException {}

    /** Stops the flow for good, and waits until the broker knows. Any thread may call this. */
    public void halt() throws JMSException {}

    public boolean halted() {
        return false;
    }

    /** Returns the places of some messages, if there are any, that are before one of these in the queue and have not come. */
    public Set<Place> overtakenBy(List<Received> held) throws JMSException {
        return Set.of();
    }

    /** Returns how many messages have been fetched and not yet received. Any thread may call this. */
    public int buffered() {
        return 0;
    }

    /** Returns how long the last message received was in the broker, or 0 if the provider doesn't tell. */
    public long queuedNanos() {
        return 0;
    }

    /** Whether the broker ties messages to this subscription, as it does for message groups and exclusivity. */
    public boolean pinned() {
        return false;
    }

    /** Gives all unacknowledged messages back, uncharged. Call it between transactions only. */
    public void release() throws JMSException {}

    /**
     * Adds a send to the transaction.
     *
     * @param confirm whether to wait for the broker's answer; otherwise a refusal may show only at the commit
     * @throws RefusedException if the broker is there and won't take it
     */
    public final void send(Output output, boolean confirm) throws JMSException {
        try {
            transmit(producer, output, confirm);
        } catch (JMSException | RuntimeException e) {
            if (link.answers()) {
                throw new RefusedException(output.destination(), e);
            }
            throw e;
        }
    }

    void transmit(MessageProducer through, Output output, boolean confirm) throws JMSException {
        boolean delayed = output.deliveryDelay() > 0;
        if (delayed) {
            through.setDeliveryDelay(output.deliveryDelay());
        }
        try {
            through.send(
                    output.destination(),
                    output.message(),
                    output.deliveryMode(),
                    output.priority(),
                    output.timeToLive());
        } finally {
            if (delayed) {
                through.setDeliveryDelay(0);
            }
        }
    }

    /**
     * Acknowledges these messages and commits them with the sends so far. Unless the provider settles late, they must
     * be all that was received since the last commit. The next transaction may begin at once, but must not be committed
     * until this one has succeeded.
     *
     * @return completes with the broker's answer, perhaps on a thread that must not be held up
     */
    public final CompletableFuture<?> commit(List<Received> settled) throws JMSException {
        link.check();
        return acknowledgeAndCommit(settled);
    }

    CompletableFuture<?> acknowledgeAndCommit(List<Received> settled) throws JMSException {
        session.commit();
        return CompletableFuture.completedFuture(settled);
    }

    /** Waits for the answer to a commit. */
    public static void await(CompletableFuture<?> commit) throws JMSException {
        try {
            commit.get();
        } catch (ExecutionException | InterruptedException e) {
            if (e.getCause() instanceof JMSException refusal) {
                throw refusal;
            }
            throw (JMSException) new JMSException("the commit was not answered: " + e).initCause(e);
        }
    }

    /** Rolls back what is uncommitted and gives all unacknowledged messages back. */
    @Override
    public void close() {
        link.closed(this);
        JmsUtils.closeSession(session);
    }
}
