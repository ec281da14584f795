package io.drover.delivery;

import io.drover.provider.Output;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * The sends of one attempt, held until it ends. It travels with the exchange and its copies, so the branches of a
 * parallel split fill the same one. Guarded by its own monitor.
 */
final class Outbox implements SafeCopyProperty {
    private enum State {
        OPEN,
        DELIVERED,
        DISCARDED
    }

    private final Home home;
    private final Session session;
    private final String exchangeId;
    private final List<Output> outputs = new ArrayList<>(2);
    private State state = State.OPEN;
    private int beforeFailure;
    private @Nullable Throwable veto;

    /** @param real the session that creates its messages */
    Outbox(Home home, Session real, String exchangeId) {
        this.home = home;
        this.session = CapturingSession.create(real, this);
        this.exchangeId = exchangeId;
    }

    @Override
    public Outbox safeCopy() {
        return this;
    }

    Home home() {
        return home;
    }

    /** Returns the session whose sends land here. */
    Session session() {
        return session;
    }

    String exchangeId() {
        return exchangeId;
    }

    synchronized void add(Output output) throws JMSException {
        if (state != State.OPEN) {
            throw new jakarta.jms.IllegalStateException("The attempt that made this send has ended");
        }
        outputs.add(output);
    }

    /** Whether the attempt ended well. A straggler's sends then go out by themselves; a failed attempt's never do. */
    synchronized boolean delivered() {
        return state == State.DELIVERED;
    }

    /** Notes that the route's own error handler is taking over. What was sent so far is partial work. */
    synchronized void failureHandlingBegins() {
        beforeFailure = outputs.size();
    }

    /** Drops the partial work of a route that ended in its error handler, and keeps the handler's sends. */
    synchronized void dropPartialWork() {
        outputs.subList(0, beforeFailure).clear();
    }

    /** Makes the attempt fail, whatever its exchange says. */
    synchronized void veto(Throwable cause) {
        if (veto == null) {
            veto = cause;
        }
    }

    synchronized Outcome close(@Nullable Throwable failure) {
        Throwable cause = veto != null ? veto : failure;
        state = cause == null ? State.DELIVERED : State.DISCARDED;
        return cause == null ? new Outcome.Done(outputs) : new Outcome.Failed(cause);
    }
}
