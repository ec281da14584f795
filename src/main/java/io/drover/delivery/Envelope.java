package io.drover.delivery;

import io.drover.DroverHeaders;
import io.drover.provider.Received;
import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.StreamMessage;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A received message and what Drover needs to know of it, read once, before a route or a send can change it. Senders
 * can set any property, so a value that Drover would not have written counts as absent.
 *
 * @param brokerId the JMS id of this copy
 * @param id the JMS id of its first copy
 * @param attempt the number of the attempt that it arrived for
 * @param expiration when it expires, in milliseconds since the epoch, or 0
 */
public record Envelope(
        Received received,
        String brokerId,
        String id,
        int attempt,
        boolean grouped,
        int priority,
        long expiration,
        @Nullable Destination replyTo) {

    private static final int LONGEST_ID = 255;
    private static final int MOST_ATTEMPTS = 10_000;

    public static Envelope open(Received received) throws JMSException {
        Message message = received.message();
        String brokerId = message.getJMSMessageID() != null ? message.getJMSMessageID() : "ID:" + UUID.randomUUID();
        String id = message.getObjectProperty(DroverHeaders.MESSAGE_ID) instanceof String kept && isId(kept)
                ? kept
                : brokerId;
        // A dead letter that is consumed again starts afresh.
        int attempt = message.getObjectProperty(DroverHeaders.ATTEMPT) instanceof Integer number
                        && number >= 1
                        && number <= MOST_ATTEMPTS
                        && !message.propertyExists(DroverHeaders.FAILED_AT)
                ? number
                : 1;
        return new Envelope(
                received,
                brokerId,
                id,
                attempt,
                message.getStringProperty("JMSXGroupID") != null,
                message.getJMSPriority(),
                message.getJMSExpiration(),
                message.getJMSReplyTo());
    }

    private static boolean isId(String text) {
        return !text.isBlank() && text.length() <= LONGEST_ID && text.chars().noneMatch(Character::isISOControl);
    }

    /** Whether a header or property name is Drover's. Camel's headers ignore case, so this does too. */
    public static boolean isDrovers(String name) {
        return name.regionMatches(true, 0, DroverHeaders.PREFIX, 0, DroverHeaders.PREFIX.length());
    }

    public Message message() {
        return received.message();
    }

    /** Whether it will have expired this many milliseconds from now. */
    public boolean expiresWithin(long millis) {
        return expiration != 0 && expiration <= System.currentTimeMillis() + millis;
    }

    /** Returns the time to live that keeps its expiry on a copy. */
    public long remainingLife() {
        return expiration == 0 ? 0 : Math.max(1, expiration - System.currentTimeMillis());
    }

    /** Undoes what an attempt may have done to the message, and returns it. */
    public Message rewound() throws JMSException {
        Message message = message();
        if (message instanceof BytesMessage bytes) {
            bytes.reset();
        } else if (message instanceof StreamMessage stream) {
            stream.reset();
        }
        message.setJMSReplyTo(replyTo);
        return message;
    }
}
