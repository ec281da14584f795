package io.drover.app.remote;

import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.activemq.ActiveMQMessageProducer;

/** Queue sizes from ActiveMQ's statistics plugin, since JMS has none. For one thread at a time. */
public final class QueueStatistics {
    private static final String REQUESTS = "ActiveMQ.Statistics.Destination.";
    private static final String END_WITH_EMPTY_REPLY = REQUESTS + "List.End.With.Null";
    private static final int WAIT_MILLIS = 10_000;

    /** How many messages a queue holds, those in flight included, and their mean size. */
    public record Size(long messages, long averageBytes) {
        public static final Size EMPTY = new Size(0, 0);
    }

    private final Session session;
    private final MessageProducer producer;
    private final TemporaryQueue replyQueue;
    private final MessageConsumer replies;

    private QueueStatistics(Session session) throws JMSException {
        this.session = session;
        producer = session.createProducer(null);
        // With a timeout a send waits for the broker, so a refusal is thrown here and not at the whole connection.
        ((ActiveMQMessageProducer) producer).setSendTimeout(WAIT_MILLIS);
        replyQueue = session.createTemporaryQueue();
        replies = session.createConsumer(replyQueue);
    }

    /** Returns nothing if the broker lacks the plugin or this user may not ask it. Closes with the started connection. */
    public static Optional<QueueStatistics> on(Connection connection) throws JMSException {
        Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
        try {
            QueueStatistics statistics = new QueueStatistics(session);
            if (statistics.answers()) {
                return Optional.of(statistics);
            }
        } catch (JMSSecurityException refused) {
            // Sizes are a convenience; everything else works with fewer permissions.
        }
        session.close();
        return Optional.empty();
    }

    /** The plugin replies before the broker reads our next message, so an echo that comes first shows its absence. */
    private boolean answers() throws JMSException {
        request("DROVER.probe");
        producer.send(replyQueue, session.createTextMessage("echo"), DeliveryMode.NON_PERSISTENT, 4, 0);
        boolean answered = false;
        while (next() instanceof MapMessage) {
            answered = true;
        }
        return answered;
    }

    /** Returns the size of a queue; one that doesn't exist is empty. */
    public Size of(String queue) throws JMSException {
        return matching(queue).getOrDefault(queue, Size.EMPTY);
    }

    /** Returns, by name, the queues that match a name or an ActiveMQ wildcard. */
    public Map<String, Size> matching(String pattern) throws JMSException {
        request(pattern);
        Map<String, Size> sizes = new TreeMap<>();
        while (next() instanceof MapMessage reply && reply.itemExists("destinationName")) {
            sizes.put(
                    reply.getString("destinationName").substring("queue://".length()),
                    new Size(reply.getLong("size"), reply.getLong("averageMessageSize")));
        }
        return sizes;
    }

    private void request(String pattern) throws JMSException {
        Message request = session.createMessage();
        request.setJMSReplyTo(replyQueue);
        request.setBooleanProperty(END_WITH_EMPTY_REPLY, true);
        producer.send(session.createQueue(REQUESTS + pattern), request, DeliveryMode.NON_PERSISTENT, 4, WAIT_MILLIS);
    }

    private Message next() throws JMSException {
        Message reply = replies.receive(WAIT_MILLIS);
        if (reply == null) {
            throw new JMSException("the broker did not answer a request for queue sizes");
        }
        return reply;
    }
}
