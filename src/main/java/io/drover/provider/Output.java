package io.drover.provider;

import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.Message;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;

/**
 * A send that waits for its transaction.
 *
 * @param timeToLive in milliseconds, or 0 for ever
 * @param deliveryDelay in milliseconds
 */
public record Output(
        Destination destination, Message message, int deliveryMode, int priority, long timeToLive, long deliveryDelay) {

    /** A persistent send without delay. */
    public static Output persistent(Destination destination, Message message, int priority, long timeToLive) {
        return new Output(destination, message, DeliveryMode.PERSISTENT, priority, timeToLive, 0);
    }

    /** Whether the destination lives only as long as somebody else's connection. */
    public boolean toTemporary() {
        return destination instanceof TemporaryQueue || destination instanceof TemporaryTopic;
    }
}
