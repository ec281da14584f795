package io.drover.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.region.DestinationStatistics;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.command.ActiveMQQueue;

/** A real ActiveMQ broker in this JVM, on a free loopback port, that keeps its messages in memory. */
public final class TestBroker implements AutoCloseable {
    private final BrokerService service = new BrokerService();
    private final String url;

    /** Makes one message, for {@link #send(String, int, Maker)}. */
    public interface Maker {
        Message make(Session session, int number) throws JMSException;
    }

    public TestBroker() {
        this(broker -> {});
    }

    /** @param setUp changes to the broker before it starts, such as plugins */
    public TestBroker(Consumer<BrokerService> setUp) {
        try {
            service.setBrokerName("test-" + UUID.randomUUID());
            service.setPersistent(false);
            service.setUseJmx(false);
            service.setUseShutdownHook(false);
            PolicyEntry policy = new PolicyEntry();
            policy.setMaxBrowsePageSize(100_000);
            PolicyMap policies = new PolicyMap();
            policies.setDefaultEntry(policy);
            service.setDestinationPolicy(policies);
            setUp.accept(service);
            var connector = service.addConnector("tcp://127.0.0.1:0");
            service.start();
            url = "tcp://127.0.0.1:" + connector.getConnectUri().getPort();
        } catch (Exception e) {
            throw new IllegalStateException("The test broker did not start", e);
        }
    }

    public String url() {
        return url;
    }

    public BrokerService service() {
        return service;
    }

    public ActiveMQConnectionFactory factory() {
        return new ActiveMQConnectionFactory(url);
    }

    public void send(String queue, String... bodies) throws JMSException {
        send(queue, bodies.length, (session, number) -> session.createTextMessage(bodies[number]));
    }

    /** Sends messages numbered from 0, in one transaction. */
    public void send(String queue, int count, Maker maker) throws JMSException {
        try (Connection connection = factory().createConnection()) {
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            MessageProducer producer = session.createProducer(session.createQueue(queue));
            for (int number = 0; number < count; number++) {
                producer.send(maker.make(session, number));
            }
            session.commit();
        }
    }

    /** Returns what a queue holds now, and leaves it there. */
    public List<Message> browse(String queue) throws JMSException {
        try (Connection connection = factory().createConnection()) {
            connection.start();
            Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
            Enumeration<?> messages =
                    session.createBrowser(session.createQueue(queue)).getEnumeration();
            return Collections.list(messages).stream().map(Message.class::cast).toList();
        }
    }

    /** Returns the bodies of the text messages that a queue holds now. */
    public List<String> bodies(String queue) throws JMSException {
        List<String> bodies = new ArrayList<>();
        for (Message message : browse(queue)) {
            bodies.add(((TextMessage) message).getText());
        }
        return bodies;
    }

    /** Waits until a queue holds exactly this many messages. */
    public void awaitDepth(String queue, long expected) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(
                        () -> assertThat(depth(queue)).as("depth of " + queue).isEqualTo(expected));
    }

    public long depth(String queue) {
        return statistics(queue).getMessages().getCount();
    }

    /** Returns how many of a queue's messages are with consumers. */
    public long inFlight(String queue) {
        return statistics(queue).getInflight().getCount();
    }

    public long consumers(String queue) {
        return statistics(queue).getConsumers().getCount();
    }

    public int connections() {
        try {
            return service.getRegionBroker().getClients().length;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private DestinationStatistics statistics(String queue) {
        var destination = service.getRegionBroker().getDestinationMap().get(new ActiveMQQueue(queue));
        return destination == null ? new DestinationStatistics() : destination.getDestinationStatistics();
    }

    @Override
    public void close() throws Exception {
        service.stop();
        service.waitUntilStopped();
    }
}
