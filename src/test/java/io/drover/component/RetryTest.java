package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DeadLetterException;
import io.drover.DroverHeaders;
import io.drover.DroverRoute;
import io.drover.support.TestBroker;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.RuntimeCamelException;
import org.junit.jupiter.api.Test;

class RetryTest extends OnABroker {
    private static final String OUT = "activemq:queue:out";

    @EachScheme
    void aMessageThatKeepsFailingIsDeadLetteredWholeWithItsCause(String scheme) throws Exception {
        sendKeyed(1, number -> "Zoë");
        String firstId = broker.browse("in").get(0).getJMSMessageID();
        List<String> seen = new CopyOnWriteArrayList<>();
        start(r -> r.from(in(scheme, "retryDelays=10ms,20ms"))
                .routeId("orders")
                .process(exchange ->
                        seen.add(attempt(exchange) + " " + exchange.getMessage().getHeader(DroverHeaders.MESSAGE_ID)))
                .setBody()
                .constant("changed")
                .throwException(new IOException("no\nluck" + "!".repeat(20_000))));

        Message dead = onlyDeadLetter();
        assertThat(seen).containsExactly("1 " + firstId, "2 " + firstId, "3 " + firstId);
        assertThat(((TextMessage) dead).getText()).isEqualTo("0");
        assertThat(dead.getStringProperty("account")).isEqualTo("Zoë");
        assertThat(dead.getStringProperty(DroverHeaders.MESSAGE_ID)).isEqualTo(firstId);
        assertThat(dead.getIntProperty(DroverHeaders.ATTEMPT)).isEqualTo(3);
        assertThat(dead.getStringProperty(DroverHeaders.ERROR))
                .startsWith("java.io.IOException: no luck!")
                .hasSize(1_000);
        assertThat(dead.getStringProperty(DroverHeaders.STACK_TRACE)).hasSize(8_000);
        assertThat(dead.getStringProperty(DroverHeaders.SOURCE_QUEUE)).isEqualTo("in");
        assertThat(dead.getStringProperty(DroverHeaders.ROUTE_ID)).isEqualTo("orders");
        assertThat(dead.getLongProperty(DroverHeaders.FAILED_AT)).isPositive();
    }

    @EachScheme
    void aWaitingRetryBlocksNoConsumerAndIsNotEarly(String scheme) throws Exception {
        sendNumbers(5);
        List<Long> times = new CopyOnWriteArrayList<>();
        DroverRoute route = start(r -> r.from(in(scheme, "retryDelays=700ms&" + threads(scheme, 1)))
                .filter(exchange -> number(exchange) == 0)
                .process(exchange -> times.add(System.currentTimeMillis()))
                .process(OnABroker::failFirstAttempt)
                .end()
                .to(OUT));

        assertThat(outputs(route, 5, "out")).containsExactly("1", "2", "3", "4", "0");
        assertThat(times.get(1) - times.get(0)).isGreaterThanOrEqualTo(699);
    }

    @Test
    void aDeadLetterExceptionSkipsTheRetriesEvenWhenWrapped() throws Exception {
        broker.send("in", "order");
        start(r -> r.from(in(COMPETING, ""))
                .throwException(new RuntimeCamelException(new DeadLetterException("no such product"))));

        Message dead = onlyDeadLetter();
        assertThat(dead.getIntProperty(DroverHeaders.ATTEMPT)).isEqualTo(1);
        assertThat(dead.getStringProperty(DroverHeaders.ERROR))
                .isEqualTo("io.drover.DeadLetterException: no such product");
    }

    @Test
    void aGroupedMessageRetriesInPlace() throws Exception {
        broker.send("in", 60, (session, number) -> {
            Message message = session.createTextMessage(Integer.toString(number));
            message.setStringProperty("JMSXGroupID", "one");
            return message;
        });
        DroverRoute route = start(r -> r.from(in(COMPETING, "retryDelays=20ms&concurrentConsumers=3"))
                .filter(exchange -> number(exchange) % 10 == 5)
                .process(OnABroker::failFirstAttempt)
                .end()
                .to(OUT));

        assertThat(outputs(route, 60, "out")).isEqualTo(numbers(60));
        assertThat(route.status().totals().retries()).isEqualTo(6);
    }

    @Test
    void copiesLeftByAnEarlierSettingAreStillDelivered() throws Exception {
        broker.send("in", "order");
        start(r -> r.from(in(COMPETING, "retryDelays=1500ms")).routeId("old").process(OnABroker::failFirstAttempt));
        broker.awaitDepth("RETRY.1500ms.in", 1);
        context.getRouteController().stopRoute("old");
        context.removeRoute("old");

        DroverRoute route = start(r -> r.from(in(COMPETING, "retryDelays=none")).to(OUT));

        assertThat(outputs(route, 1, "out")).containsExactly("order");
    }

    @Test
    void aMessageThatWouldExpireBeforeItsRetryIsDeadLettered() throws Exception {
        try (Connection connection = broker.factory().createConnection()) {
            Session session = connection.createSession();
            session.createProducer(session.createQueue("in"))
                    .send(session.createTextMessage("offer"), DeliveryMode.NON_PERSISTENT, 4, 300_000);
        }
        start(r -> r.from(in(COMPETING, "retryDelays=1h")).process(OnABroker::failFirstAttempt));

        assertThat(onlyDeadLetter().getStringProperty(DroverHeaders.ERROR)).endsWith("first attempt");
    }

    @Test
    void forgedPropertiesCauseNoLossWaitOrRedirect() throws Exception {
        List<Object> attempts = List.of(-5, Integer.MAX_VALUE, "three", 1.5, 0);
        TestBroker.Maker forger = (session, number) -> {
            Message message = session.createTextMessage(Integer.toString(number));
            message.setObjectProperty(DroverHeaders.ATTEMPT, attempts.get(number));
            message.setStringProperty(DroverHeaders.MESSAGE_ID, "line\nbreak");
            message.setStringProperty(DroverHeaders.SOURCE_QUEUE, "elsewhere");
            message.setLongProperty("DroverDueAt", Long.MAX_VALUE);
            return message;
        };
        broker.send("in", 5, forger);
        broker.send("RETRY.10ms.in", 5, forger);
        start(r -> r.from(in(COMPETING, "retryDelays=10ms")).throwException(new IllegalStateException("always")));

        broker.awaitDepth("DLQ.in", 10);
        for (Message dead : broker.browse("DLQ.in")) {
            assertThat(dead.getIntProperty(DroverHeaders.ATTEMPT)).isEqualTo(2);
            assertThat(dead.getStringProperty(DroverHeaders.MESSAGE_ID)).startsWith("ID:");
            assertThat(dead.getStringProperty(DroverHeaders.SOURCE_QUEUE)).isEqualTo("in");
        }
    }

    @Test
    void camelPropertiesInAnyCaseNeverBecomeHeaders() throws Exception {
        broker.send("in", 1, (session, number) -> {
            Message message = session.createTextMessage("order");
            for (String name : List.of(
                    "CamelJmsDestinationName",
                    "cAMELJmsDestinationName",
                    "CAMELFileName",
                    "cAmElExecCommandExecutable")) {
                message.setStringProperty(name, "elsewhere");
            }
            return message;
        });
        List<Object> values = Collections.synchronizedList(new ArrayList<>());
        DroverRoute route = start(r -> r.from(in(COMPETING, ""))
                .process(exchange ->
                        values.addAll(exchange.getMessage().getHeaders().values()))
                .to(OUT));

        assertThat(outputs(route, 1, "out")).containsExactly("order");
        assertThat(values).isNotEmpty().doesNotContain("elsewhere");
    }
}
