package io.drover.failure;

import io.drover.provider.Link;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.time.Duration;

/**
 * Marks on the broker that say "this message was running". One that is still there later shows that its process died
 * meanwhile.
 */
final class CrashMarks {
    private static final String SUBJECT = "DroverSubject";
    private static final int MOST_COUNTED = 200;
    private static final long RECEIVE_MILLIS = 1_000;
    private static final Duration STALE = Duration.ofDays(1);

    private final String queue;

    CrashMarks(String source) {
        this.queue = "DROVER.crashes." + source;
    }

    int count(Link link, String brokerId) throws JMSException {
        return matching(link, about(brokerId));
    }

    void add(Link link, String brokerId) throws JMSException {
        try (Session session = link.session(Session.AUTO_ACKNOWLEDGE)) {
            Message mark = session.createMessage();
            mark.setStringProperty(SUBJECT, brokerId);
            session.createProducer(session.createQueue(queue)).send(mark);
        }
    }

    void erase(Link link, String brokerId) throws JMSException {
        remove(link, about(brokerId));
    }

    /** Removes marks whose messages went elsewhere. A pile of them would stall the selectors. */
    void sweep(Link link) throws JMSException {
        remove(link, "JMSTimestamp < " + (System.currentTimeMillis() - STALE.toMillis()));
    }

    private int matching(Link link, String selector) throws JMSException {
        return link.browse(queue, selector, MOST_COUNTED).size();
    }

    private void remove(Link link, String selector) throws JMSException {
        int left = matching(link, selector);
        if (left > 0) {
            try (Session session = link.session(Session.SESSION_TRANSACTED)) {
                MessageConsumer consumer = session.createConsumer(session.createQueue(queue), selector);
                while (left > 0 && consumer.receive(RECEIVE_MILLIS) != null) {
                    left--;
                }
                session.commit();
            }
        }
    }

    private static String about(String brokerId) {
        return SUBJECT + " = '" + brokerId.replace("'", "''") + "'";
    }
}
