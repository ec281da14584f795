package io.drover.app.bench;

import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The route's job done by hand, many messages to a transaction: as fast as the broker and its client go. */
final class RawConsumers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RawConsumers.class);

    private final Job job;
    private final Handler handler;
    private final List<Connection> connections = new ArrayList<>();
    private volatile boolean closing;

    private RawConsumers(Job job, Handler handler) {
        this.job = job;
        this.handler = handler;
    }

    static RawConsumers start(Job job, ActiveMQConnectionFactory factory, Handler handler) throws JMSException {
        factory.getPrefetchPolicy().setQueuePrefetch(2 * job.load().batch());
        factory.setAlwaysSessionAsync(false);
        factory.setCopyMessageOnSend(false);
        factory.setCheckForDuplicates(false);
        factory.setWatchTopicAdvisories(false);
        RawConsumers consumers = new RawConsumers(job, handler);
        try {
            for (int i = 0; i < job.subscriptions(); i++) {
                Connection connection = Address.started(factory);
                consumers.connections.add(connection);
                Threads.start("raw", () -> consumers.run(connection));
            }
            return consumers;
        } catch (JMSException e) {
            consumers.close();
            throw e;
        }
    }

    private void run(Connection connection) {
        try {
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            MessageProducer producer =
                    session.createProducer(session.createQueue(job.queues().output()));
            producer.setDeliveryMode(job.load().persistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
            MessageConsumer consumer =
                    session.createConsumer(session.createQueue(job.queues().input()));
            for (Message next = consumer.receive(); next != null; next = consumer.receive()) {
                for (int taken = 1; next != null; taken++) {
                    forward((TextMessage) next, session, producer);
                    next = taken < job.load().batch() ? another(consumer) : null;
                }
                session.commit();
            }
        } catch (JMSException | InterruptedException e) {
            if (!closing) {
                LOG.error("A raw JMS consumer ended early: {}", e.toString());
            }
        }
    }

    private @Nullable Message another(MessageConsumer consumer) throws JMSException {
        int gap = job.setup().raw().gapMillis();
        return gap == 0 ? consumer.receiveNoWait() : consumer.receive(gap);
    }

    private void forward(TextMessage input, Session session, MessageProducer producer)
            throws JMSException, InterruptedException {
        int number = input.getIntProperty(Load.NUMBER_PROPERTY);
        handler.handle(number);
        for (int i = 0; i < job.load().outputs(); i++) {
            Message output = session.createTextMessage(input.getText());
            output.setIntProperty(Load.NUMBER_PROPERTY, number);
            producer.send(output);
        }
    }

    @Override
    public void close() throws JMSException {
        closing = true;
        for (Connection connection : connections) {
            connection.close();
        }
    }
}
