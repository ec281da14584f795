package io.drover.provider;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import org.jspecify.annotations.Nullable;

/** A subscription through an ordinary JMS consumer. The provider's own settings decide what it fetches ahead. */
final class PlainSubscription extends Subscription {
    /** JMS has no safe way to wake a receiver, so it waits in short turns. */
    static final long LONGEST_WAIT_MILLIS = 250;

    private final MessageConsumer consumer;
    private long arrivals;

    PlainSubscription(Link link, Session session, Source source) throws JMSException {
        super(link, session);
        consumer = session.createConsumer(session.createQueue(source.queue()), source.selector());
    }

    @Override
    public @Nullable Received receive(long timeoutNanos) throws JMSException {
        link().check();
        long millis = Math.min(NANOSECONDS.toMillis(timeoutNanos), LONGEST_WAIT_MILLIS);
        Message message = millis <= 0 ? consumer.receiveNoWait() : consumer.receive(millis);
        if (message == null) {
            return null;
        }
        int deliveries = message.getJMSRedelivered() ? 2 : 1;
        if (deliveries > 1 && message.getObjectProperty(DELIVERY_COUNT) instanceof Number count) {
            deliveries = Math.max(deliveries, count.intValue());
        }
        arrivals++;
        return new Received(message, arrivals, new Place(0, arrivals), deliveries, 0, message);
    }
}
