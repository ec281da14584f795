package io.drover.app.bench;

import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Map;

/** Sends a load's numbered messages to one queue, in order. */
final class Sender {
    private final Load load;
    private final Session session;
    private final MessageProducer producer;
    private final String body;
    private final int[] keys;
    private final String keyProperty;
    private final Map<String, Object> properties;
    private int sent;

    /** Sends the job's input. Stock Camel keeps a key's order only with message groups, so its key is the group. */
    static Sender ofInput(Connection connection, Job job) throws JMSException {
        String keyProperty = job.setup().contender().drover() ? Load.KEY_PROPERTY : "JMSXGroupID";
        return new Sender(connection, job.queues().input(), job.load(), keyProperty, Map.of());
    }

    /** @param properties set on every message */
    Sender(Connection connection, String queue, Load load, String keyProperty, Map<String, Object> properties)
            throws JMSException {
        this.load = load;
        this.keyProperty = keyProperty;
        this.properties = properties;
        body = load.body();
        keys = load.keyOfEach();
        session = connection.createSession(Session.SESSION_TRANSACTED);
        producer = session.createProducer(session.createQueue(queue));
        producer.setDeliveryMode(load.persistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
    }

    int left() {
        return load.messages() - sent;
    }

    /** Sends the next messages, at most this many, in one transaction. */
    void send(int most) throws JMSException {
        for (int end = sent + Math.min(most, left()); sent < end; sent++) {
            Message message = session.createTextMessage(body);
            message.setIntProperty(Load.NUMBER_PROPERTY, sent);
            if (load.keyed()) {
                message.setStringProperty(keyProperty, "key-" + keys[sent]);
            }
            for (Map.Entry<String, Object> property : properties.entrySet()) {
                message.setObjectProperty(property.getKey(), property.getValue());
            }
            producer.send(message);
        }
        session.commit();
    }

    void sendAll(Runnable progress) throws JMSException {
        while (left() > 0) {
            send(load.batch());
            progress.run();
        }
    }
}
