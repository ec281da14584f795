package io.drover.app.dead;

import io.drover.DroverHeaders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQMessage;

/**
 * A message on a dead-letter queue. Anyone who may send there can set its properties, so any of them may be missing or
 * of another type. Letters that the broker itself gave up on are read through the broker's own fields.
 */
record Letter(ActiveMQMessage message) {
    String id() {
        return text(DroverHeaders.MESSAGE_ID, String.valueOf(message.getJMSMessageID()));
    }

    String error() {
        return text(
                DroverHeaders.ERROR, text(ActiveMQMessage.DLQ_DELIVERY_FAILURE_CAUSE_PROPERTY, "(no cause recorded)"));
    }

    /** Returns the queue that the letter says it came from, or an empty string. */
    String source() {
        ActiveMQDestination original = message.getOriginalDestination();
        return text(DroverHeaders.SOURCE_QUEUE, original == null ? "" : original.getPhysicalName());
    }

    boolean belongsTo(DeadQueue queue) {
        String source = source();
        return source.isEmpty() || source.equals(queue.source());
    }

    long failedAt() {
        return number(DroverHeaders.FAILED_AT, message.getJMSTimestamp());
    }

    String text(String property, String otherwise) {
        Object value = properties().get(property);
        return value == null ? otherwise : value.toString();
    }

    long number(String property, long otherwise) {
        return properties().get(property) instanceof Number number ? number.longValue() : otherwise;
    }

    Map<String, Object> properties() {
        try {
            return message.getProperties();
        } catch (IOException e) {
            throw new UncheckedIOException("the properties of " + message.getJMSMessageID() + " can't be read", e);
        }
    }
}
