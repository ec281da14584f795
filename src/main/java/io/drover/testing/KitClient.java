package io.drover.testing;

import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.camel.component.jms.DefaultJmsKeyFormatStrategy;
import org.apache.camel.component.jms.JmsKeyFormatStrategy;
import org.springframework.jms.support.JmsUtils;

/** The test's own connection to the broker. Its monitor guards the session, so a test may use it from any thread. */
final class KitClient {
    private static final long RECEIVE_MILLIS = 5_000;
    private static final JmsKeyFormatStrategy NAMES = new DefaultJmsKeyFormatStrategy();

    private final KitBroker broker;
    private final Connection connection;
    private final Session session;
    private final MessageProducer producer;
    private final Map<String, List<QueuedMessage>> received = new HashMap<>();

    KitClient(KitBroker broker) throws JMSException {
        this.broker = broker;
        connection = new ActiveMQConnectionFactory(broker.url()).createConnection();
        connection.start();
        session = connection.createSession(true, Session.SESSION_TRANSACTED);
        producer = session.createProducer(null);
    }

    /** Sends strings and byte arrays in one transaction. */
    synchronized void send(String queue, List<?> bodies, Map<String, ?> headers) {
        try {
            // Built first, so that a bad header leaves nothing behind in the transaction.
            List<Message> messages = new ArrayList<>();
            for (Object body : bodies) {
                messages.add(message(body, headers));
            }
            for (Message message : messages) {
                producer.send(session.createQueue(queue), message);
            }
            session.commit();
        } catch (JMSException e) {
            throw JmsUtils.convertJmsAccessException(e);
        }
    }

    private Message message(Object body, Map<String, ?> headers) throws JMSException {
        Message message;
        if (body instanceof byte[] bytes) {
            BytesMessage binary = session.createBytesMessage();
            binary.writeBytes(bytes);
            message = binary;
        } else {
            message = session.createTextMessage((String) body);
        }
        for (Map.Entry<String, ?> header : headers.entrySet()) {
            message.setObjectProperty(NAMES.encodeKey(header.getKey()), header.getValue());
        }
        return message;
    }

    /** Empties the queue, and returns all that was ever taken from it. */
    synchronized List<QueuedMessage> receiveAll(String queue) {
        List<QueuedMessage> all = received.computeIfAbsent(queue, name -> new ArrayList<>());
        try (MessageConsumer consumer = session.createConsumer(session.createQueue(queue))) {
            while (broker.depth(queue, null) > 0) {
                Message message = consumer.receive(RECEIVE_MILLIS);
                if (message != null) {
                    all.add(new QueuedMessage(message.getBody(Object.class), headers(message)));
                    // The broker hands out no more than a page of messages until some are committed.
                    session.commit();
                } else if (broker.depth(queue, null) > 0) {
                    throw new AssertionError("Queue \"" + queue + "\" has messages that another consumer holds");
                }
            }
        } catch (JMSException e) {
            throw JmsUtils.convertJmsAccessException(e);
        }
        return List.copyOf(all);
    }

    private static Map<String, Object> headers(Message message) throws JMSException {
        Map<String, Object> headers = new TreeMap<>();
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            headers.put(NAMES.decodeKey(name), message.getObjectProperty(name));
        }
        if (message.getJMSCorrelationID() != null) {
            headers.put("JMSCorrelationID", message.getJMSCorrelationID());
        }
        if (message.getJMSType() != null) {
            headers.put("JMSType", message.getJMSType());
        }
        return Collections.unmodifiableMap(headers);
    }

    void close() throws JMSException {
        connection.close();
    }
}
