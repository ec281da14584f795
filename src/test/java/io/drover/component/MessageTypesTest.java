package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DroverRoute;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQObjectMessage;
import org.apache.camel.component.jms.JmsMessage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageTypesTest extends OnABroker {
    private static final AtomicInteger DESERIALIZED = new AtomicInteger();
    private static final byte[] BYTES = {0, 1, -1, 42};

    private static final class Tripwire implements Serializable {
        private static final long serialVersionUID = 1L;

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            DESERIALIZED.incrementAndGet();
        }
    }

    private static List<Message> oneOfEach(Session session) throws JMSException {
        BytesMessage bytes = session.createBytesMessage();
        bytes.writeBytes(BYTES);
        MapMessage map = session.createMapMessage();
        map.setInt("quantity", 3);
        StreamMessage stream = session.createStreamMessage();
        stream.writeBytes(BYTES);
        return List.of(
                session.createTextMessage("crème brûlée"),
                bytes,
                map,
                stream,
                session.createObjectMessage(new Tripwire()),
                session.createMessage());
    }

    @ParameterizedTest
    @CsvSource({"competing,false,''", "competing,true,''", "dispatcher,true,''", "dispatcher,false,&key=${header.kind}"
    })
    void everyKindOfMessageSurvivesRetryAndDeadLettering(String scheme, boolean compressed, String options)
            throws Exception {
        DESERIALIZED.set(0);
        ActiveMQConnectionFactory factory = broker.factory();
        factory.setUseCompression(compressed);
        factory.setTrustAllPackages(true);
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession();
            int kind = 0;
            for (Message message : oneOfEach(session)) {
                message.setIntProperty("kind", kind++);
                session.createProducer(session.createQueue("in"))
                        .send(message, DeliveryMode.NON_PERSISTENT, 7, 600_000);
            }
        }
        long expiry = broker.browse("in").get(0).getJMSExpiration();
        List<Map<String, Object>> retries = new CopyOnWriteArrayList<>();
        List<Object> byteBodies = new CopyOnWriteArrayList<>();
        start(r -> r.from(in(scheme, "retryDelays=10ms" + options))
                .streamCache("false")
                .process(exchange -> {
                    if (attempt(exchange) == 2) {
                        retries.add(new HashMap<>(exchange.getMessage().getHeaders()));
                    }
                    if (exchange.getMessage().getBody() instanceof byte[] body) {
                        byteBodies.add(body);
                    }
                    throw new IllegalStateException("always");
                }));

        broker.awaitDepth("DLQ.in", 6);
        assertThat(byteBodies).containsExactly(BYTES, BYTES);
        assertThat(retries).hasSizeGreaterThanOrEqualTo(5).allSatisfy(headers -> {
            assertThat(headers).containsEntry("JMSPriority", 7);
            assertThat((Long) headers.get("JMSExpiration")).isBetween(expiry - 1_000, expiry + 10_000);
        });
        assertThat(DESERIALIZED).hasValue(0);
        Map<Integer, Message> dead = new HashMap<>();
        for (Message message : broker.browse("DLQ.in")) {
            assertThat(message.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
            assertThat(message.getJMSExpiration()).isZero();
            dead.put(message.getIntProperty("kind"), message);
        }
        assertThat(dead.get(0).getBody(String.class)).isEqualTo("crème brûlée");
        byte[] body = new byte[(int) ((BytesMessage) dead.get(1)).getBodyLength()];
        ((BytesMessage) dead.get(1)).readBytes(body);
        assertThat(body).isEqualTo(BYTES);
        assertThat(((MapMessage) dead.get(2)).getInt("quantity")).isEqualTo(3);
        assertThat(((StreamMessage) dead.get(3)).readObject()).isEqualTo(BYTES);
        ((ActiveMQObjectMessage) dead.get(4)).setTrustAllPackages(true);
        assertThat(((ObjectMessage) dead.get(4)).getObject()).isInstanceOf(Tripwire.class);
        assertThat(dead.get(5).getBody(Object.class)).isNull();
    }

    @ParameterizedTest
    @CsvSource({"competing,false,false", "competing,true,false", "dispatcher,false,false", "dispatcher,false,true"})
    void eachOutputHasTheTextOfItsOwnStep(String scheme, boolean senderCompresses, boolean routeCompresses)
            throws Exception {
        ActiveMQConnectionFactory factory = broker.factory();
        factory.setUseCompression(senderCompresses);
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession();
            session.createProducer(session.createQueue("in")).send(session.createTextMessage("crème brûlée"));
        }
        component.setBrokerURL(broker.url() + "?jms.useCompression=" + routeCompresses);
        DroverRoute route = start(r -> r.from(in(scheme, ""))
                .to("activemq:queue:out")
                .to("activemq:queue:out")
                .setBody(r.simple("${body}!"))
                .to("activemq:queue:out"));

        assertThat(outputs(route, 1, "out")).containsExactly("crème brûlée", "crème brûlée", "crème brûlée!");
        assertThat(broker.browse("out"))
                .allMatch(output -> ((ActiveMQMessage) output).isCompressed() == routeCompresses);
    }

    @EachScheme
    void aTextThatTheRouteWritesIntoTheReceivedMessageIsWhatGoesOut(String scheme) throws Exception {
        broker.send("in", "before");
        DroverRoute route = start(r -> r.from(in(scheme, ""))
                .process(exchange -> {
                    TextMessage received =
                            (TextMessage) exchange.getMessage(JmsMessage.class).getJmsMessage();
                    received.clearBody();
                    received.setText("after");
                    exchange.getMessage().setBody(received.getText());
                })
                .to("activemq:queue:out"));

        assertThat(outputs(route, 1, "out")).containsExactly("after");
    }
}
