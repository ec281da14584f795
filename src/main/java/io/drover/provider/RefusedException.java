package io.drover.provider;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.ResourceAllocationException;

/** The broker is there, and refused a send. The transaction must be given up, but the connection is sound. */
public final class RefusedException extends JMSException {
    private static final long serialVersionUID = 1L;

    RefusedException(Destination destination, Exception cause) {
        super("the broker refused a send to " + destination + ": " + cause.getMessage());
        initCause(cause);
    }

    /** Whether the broker was merely full, which is no fault of the message. */
    public boolean forLackOfSpace() {
        return getCause() instanceof ResourceAllocationException;
    }
}
