package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DeadLetterException;
import io.drover.DroverHeaders;
import io.drover.DroverRoute;
import io.drover.RouteStatus;
import jakarta.jms.Connection;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.broker.BrokerFilter;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.ProducerBrokerExchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutageTest extends OnABroker {
    private static final String OUT = "activemq:queue:out";

    private final Set<String> forbidden = ConcurrentHashMap.newKeySet();

    private volatile CountDownLatch sendsMayPass = new CountDownLatch(0);

    @Override
    void configure(BrokerService service) {
        service.setPlugins(new BrokerPlugin[] {
            next -> new BrokerFilter(next) {
                @Override
                public void send(ProducerBrokerExchange exchange, org.apache.activemq.command.Message message)
                        throws Exception {
                    if (forbidden.contains(message.getDestination().getPhysicalName())) {
                        throw new SecurityException("not allowed to write here");
                    }
                    sendsMayPass.await(1, TimeUnit.MINUTES);
                    super.send(exchange, message);
                }
            }
        });
    }

    @ParameterizedTest
    @CsvSource({
        "competing,concurrentConsumers=4&retryDelays=300ms",
        "dispatcher,retryDelays=300ms",
        "dispatcher,key=${header.account}&retryDelays=300ms"
    })
    void anOutagePausesTheRouteAndDeadLettersNothing(String scheme, String options) throws Exception {
        AtomicBoolean down = new AtomicBoolean(true);
        AtomicInteger probes = new AtomicInteger();
        sendKeyed(60, number -> "k" + number % 30);
        DroverRoute route = start(r -> r.from(in(scheme, options + "&breakerThreshold=5"))
                .process(exchange -> {
                    if (down.get()) {
                        probes.incrementAndGet();
                        throw new IOException("the database is down");
                    }
                })
                .to(OUT));

        until(() -> route.status().state() == RouteStatus.State.BREAKER_OPEN);
        int atTrip = probes.get();
        assertThat(route.status().reason()).contains("the database is down");
        until(() -> probes.get() >= atTrip + 12 && broker.inFlight("in") == 0);
        down.set(false);

        assertThat(outputs(route, 60, "out")).containsExactlyInAnyOrderElementsOf(numbers(60));
        assertThat(broker.depth("DLQ.in")).isZero();
        assertThat(route.status().state()).isEqualTo(RouteStatus.State.RUNNING);
    }

    @ParameterizedTest
    @CsvSource({
        "competing,retryDelays=50ms",
        "dispatcher,retryDelays=50ms&performers=1",
        "dispatcher,key=${header.account}&retryDelays=none"
    })
    void aRunOfBadMessagesIsCrossedAndDeadLettered(String scheme, String options) throws Exception {
        sendKeyed(30, number -> "one");
        DroverRoute route = start(r -> r.from(in(scheme, options + "&breakerThreshold=5"))
                .validate(exchange -> number(exchange) >= 15)
                .to(OUT));

        assertThat(outputs(route, 15, "out"))
                .containsExactlyInAnyOrderElementsOf(numbers(30).subList(15, 30));
        broker.awaitDepth("DLQ.in", 15);
    }

    @Test
    void scatteredFailuresAmongRedeliveriesDoNotTripTheBreakerWhileCommitsLag() throws Exception {
        sendKeyed(100, number -> "k" + number);
        try (Connection connection = broker.factory().createConnection()) {
            connection.start();
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            MessageConsumer consumer = session.createConsumer(session.createQueue("in"));
            for (int i = 0; i < 100; i++) {
                assertThat(consumer.receive(60_000)).isNotNull();
            }
        }
        sendsMayPass = new CountDownLatch(1);
        AtomicInteger firstAttempts = new AtomicInteger();
        DroverRoute route = start(
                r -> r.from(in(DISPATCHER, "performers=1&key=${header.account}&retryDelays=1m&breakerThreshold=3"))
                        .process(exchange -> firstAttempts.incrementAndGet())
                        .validate(exchange -> number(exchange) % 10 != 9)
                        .to(OUT));

        until(() -> firstAttempts.get() == 100 || route.status().state() == RouteStatus.State.BREAKER_OPEN);
        RouteStatus.State beforeAnyCommit = route.status().state();
        sendsMayPass.countDown();
        assertThat(beforeAnyCommit).isEqualTo(RouteStatus.State.RUNNING);
        assertThat(outputs(route, 90, "out")).hasSize(90);
    }

    @EachScheme
    void aRefusedSendFailsOnlyItsOwnMessage(String scheme) throws Exception {
        forbidden.add("secret");
        sendNumbers(200);
        DroverRoute route = start(r -> r.from(in(scheme, "retryDelays=10ms"))
                .to(OUT)
                .filter(exchange -> number(exchange) == 100)
                .to("activemq:queue:secret"));

        assertThat(onlyDeadLetter().getStringProperty(DroverHeaders.ERROR))
                .contains("refused a send to queue://secret");
        assertThat(outputs(route, 199, "out"))
                .hasSize(199)
                .doesNotHaveDuplicates()
                .doesNotContain("100");
        assertThat(route.status().totals().retries()).isEqualTo(1);
    }

    @EachScheme
    void whenEverySendIsRefusedTheBreakerTrips(String scheme) throws Exception {
        forbidden.add("out");
        sendNumbers(40);
        DroverRoute route = start(
                r -> r.from(in(scheme, "retryDelays=1s&breakerThreshold=3")).to(OUT));

        until(() -> route.status().state() == RouteStatus.State.BREAKER_OPEN);
        forbidden.clear();
        assertThat(outputs(route, 40, "out")).containsExactlyInAnyOrderElementsOf(numbers(40));
    }

    @EachScheme
    void aMessageWhoseDeadLetterIsRefusedStaysOnItsQueue(String scheme) throws Exception {
        forbidden.add("DLQ.in");
        broker.send("in", "bad");
        DroverRoute route = start(r -> r.from(in(scheme, "")).throwException(new DeadLetterException("bad")));

        until(() -> route.status().totals().rollbacks() >= 3);
        assertThat(broker.depth("in")).isEqualTo(1);
        forbidden.clear();
        assertThat(((TextMessage) onlyDeadLetter()).getText()).isEqualTo("bad");
    }
}
