package io.drover.provider;

import jakarta.jms.JMSException;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.MessageAck;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.util.ByteSequence;
import org.jspecify.annotations.Nullable;

/** What is kept of a message from ActiveMQ Classic until it is settled. */
final class ClassicHandle {
    private final MessageAck ack;
    private final @Nullable ActiveMQTextMessage input;
    // The message drops these when its text is read.
    private final @Nullable ByteSequence encoded;

    /** @param compressing whether the connection compresses what it sends */
    ClassicHandle(MessageDispatch dispatch, boolean compressing) {
        ack = new MessageAck(dispatch, MessageAck.STANDARD_ACK_TYPE, 1);
        input = dispatch.getMessage() instanceof ActiveMQTextMessage text && !text.isCompressed() && !compressing
                ? text
                : null;
        encoded = input == null ? null : input.getContent();
    }

    MessageAck ack() {
        return ack;
    }

    /** Gives an output the bytes that this message came in, if it has the very same text. That saves encoding it. */
    @SuppressWarnings({"ReferenceEquality", "StringEquality"})
    void shareBodyWith(ActiveMQTextMessage output) throws JMSException {
        if (input == null || input.getContent() != null || !input.isReadOnlyBody()) {
            return; // Its text was never read, or has been replaced.
        }
        if (output.getContent() == null && output.getText() == input.getText()) {
            output.setContent(encoded);
        }
    }
}
