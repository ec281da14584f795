package io.drover.guarantees;

import io.drover.DroverHeaders;
import io.drover.guarantees.Workload.Item;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;

/** The suite's own client: plain JMS, straight to the broker, and used only between faults. */
final class Queues implements AutoCloseable {
    static final String IN = "payments";
    static final String OUT = "payments.posted";
    static final String DEAD = "DLQ.payments";
    /** Every other queue where a message could be left behind. */
    static final List<String> OTHERS = List.of(
            IN,
            "RETRY.20ms.payments",
            "RETRY.50ms.payments",
            "payments.grouped",
            "DLQ.payments.grouped",
            "ActiveMQ.DLQ",
            ArtemisBroker.OWN_DEAD_LETTERS);

    static final String ID = "number";
    static final String KEY = "account";
    static final String KIND = "kind";
    static final String ATTEMPT = "attempt";
    static final String WORKER = "worker";

    private static final int BATCH = 1_000;

    /** A message as it was found on a queue; a missing number is 0 and a missing error is empty. */
    record Found(int id, int attempt, int worker, String error) {}

    private final Connection connection;
    private final Session session;

    Queues(ConnectionFactory factory) throws JMSException {
        connection = factory.createConnection();
        connection.start();
        session = connection.createSession(Session.SESSION_TRANSACTED);
    }

    void send(List<Item> items, boolean grouped) throws JMSException {
        try (MessageProducer producer = session.createProducer(session.createQueue(IN))) {
            int sent = 0;
            for (Item item : items) {
                Message message = session.createTextMessage("payment " + item.id());
                message.setIntProperty(ID, item.id());
                message.setStringProperty(KEY, Integer.toString(item.key()));
                message.setStringProperty(KIND, item.kind().name());
                if (grouped) {
                    message.setStringProperty("JMSXGroupID", Integer.toString(item.key()));
                }
                producer.send(message);
                if (++sent % BATCH == 0) {
                    session.commit();
                }
            }
            session.commit();
        }
    }

    /** Takes the message without committing. ActiveMQ's browser would wait for ever if the broker died meanwhile. */
    boolean holds(String queue, int id) throws JMSException {
        return session.createConsumer(session.createQueue(queue), ID + " = " + id)
                        .receive(100)
                != null;
    }

    /** Opens the queue once for all reads, so that the reader itself can't disturb the order. */
    Reader reader(String queue) throws JMSException {
        return new Reader(session.createConsumer(session.createQueue(queue)));
    }

    @Override
    public void close() throws JMSException {
        connection.close();
    }

    final class Reader {
        private final MessageConsumer consumer;

        private Reader(MessageConsumer consumer) {
            this.consumer = consumer;
        }

        /** Takes a batch, or what comes before a pause of the given length. */
        List<Found> take(long pauseMillis) throws JMSException {
            List<Found> found = new ArrayList<>();
            Message message;
            while (found.size() < BATCH && (message = consumer.receive(pauseMillis)) != null) {
                String error = message.getStringProperty(DroverHeaders.ERROR);
                found.add(new Found(
                        message.getIntProperty(ID),
                        number(message, error == null ? ATTEMPT : DroverHeaders.ATTEMPT),
                        number(message, WORKER),
                        error == null ? "" : error));
            }
            session.commit();
            return found;
        }

        private static int number(Message message, String name) throws JMSException {
            return message.propertyExists(name) ? message.getIntProperty(name) : 0;
        }
    }
}
