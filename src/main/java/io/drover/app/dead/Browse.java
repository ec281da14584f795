package io.drover.app.dead;

import io.drover.app.remote.QueueStatistics;
import io.drover.app.remote.QueueStatistics.Size;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Enumeration;
import java.util.List;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.transport.DefaultTransportListener;
import org.springframework.jms.support.JmsUtils;

/** Reads a short dead-letter queue without changing it. A browser can stop early in silence, so its count is checked. */
final class Browse {
    private static final int MOST_LETTERS = 2_000;
    private static final long MOST_BYTES = 16L << 20;

    private Browse() {}

    /** Shows the visitor every letter and returns true, or shows it none. */
    static boolean whole(Connection connection, QueueStatistics statistics, DeadQueue queue, Visitor visitor)
            throws JMSException, IOException {
        Size size = statistics.of(queue.name());
        if (size.messages() > MOST_LETTERS
                || size.messages() * size.averageBytes() > MOST_BYTES
                || statistics.of(queue.asideQueue()).messages() > 0) {
            return false;
        }
        if (size.messages() == 0) {
            return true;
        }
        List<Letter> letters = new ArrayList<>();
        try (Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
                QueueBrowser browser =
                        session.createBrowser(new ActiveMQQueue(queue.name() + "?consumer.prefetchSize=20"))) {
            closeOnFailure((ActiveMQConnection) connection, browser);
            long bytes = 0;
            Enumeration<?> messages = browser.getEnumeration();
            while (messages.hasMoreElements() && messages.nextElement() instanceof ActiveMQMessage message) {
                Letter letter = new Letter(message);
                bytes += message.getSize();
                if (Pass.isMarker(letter) || bytes > MOST_BYTES) {
                    return false;
                }
                letters.add(letter);
            }
        }
        if (letters.size() < size.messages()) {
            return false;
        }
        // Letters that a pass has kept are older than those that arrived among them.
        letters.sort(Comparator.comparing(letter -> letter.text(Pass.STAMP, "").isEmpty()));
        for (Letter letter : letters) {
            visitor.visit(letter);
        }
        return true;
    }

    /** ActiveMQ's browser would otherwise wait for ever for its next message. */
    private static void closeOnFailure(ActiveMQConnection connection, QueueBrowser browser) {
        connection.addTransportListener(new DefaultTransportListener() {
            @Override
            public void onException(IOException error) {
                JmsUtils.closeQueueBrowser(browser);
            }
        });
    }
}
