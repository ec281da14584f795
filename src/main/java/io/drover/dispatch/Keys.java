package io.drover.dispatch;

import io.drover.DeadLetterException;
import io.drover.delivery.Delivery;
import io.drover.delivery.Envelope;
import jakarta.jms.JMSException;
import org.apache.camel.Expression;

/** Works out a message's key. */
public final class Keys {
    private static final int LONGEST = 1_000;

    private final String text;
    private final Expression expression;
    private final Delivery delivery;
    private final boolean needsGroup;

    /** @param needsGroup whether other processes share the queue, so that only a message group keeps a key in one */
    public Keys(String text, Expression expression, Delivery delivery, boolean needsGroup) {
        this.text = text;
        this.expression = expression;
        this.delivery = delivery;
        this.needsGroup = needsGroup;
    }

    /** @throws DeadLetterException if the message has no key, and so can't be run in order */
    String of(Envelope envelope) {
        if (needsGroup && !envelope.grouped()) {
            throw new DeadLetterException(
                    "the message has no JMSXGroupID, which exclusive=false needs to keep key order");
        }
        String key;
        try {
            key = expression.evaluate(delivery.view(envelope), String.class);
        } catch (JMSException | RuntimeException | StackOverflowError e) {
            throw new DeadLetterException("the key " + text + " can't be evaluated: " + e.getMessage(), e);
        }
        if (key == null || key.isBlank()) {
            throw new DeadLetterException("the key " + text + " is missing");
        }
        if (key.length() > LONGEST) {
            throw new DeadLetterException("the key " + text + " is longer than " + LONGEST + " characters");
        }
        return key;
    }
}
