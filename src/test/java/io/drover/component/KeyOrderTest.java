package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.DroverHeaders;
import io.drover.DroverRoute;
import io.drover.RouteStatus;
import io.drover.support.FaultProxy;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyOrderTest extends OnABroker {
    private static final String OUT = "activemq:queue:out";
    private static final String BY_ACCOUNT = "key=RAW(${header.account})";

    private void assertKeyOrder(List<String> outputs, int count, int keys) {
        assertThat(outputs).containsExactlyInAnyOrderElementsOf(numbers(count));
        assertThat(outputs.stream()
                        .map(Integer::parseInt)
                        .collect(Collectors.groupingBy(number -> number % keys))
                        .values())
                .allSatisfy(ofOneKey -> assertThat(ofOneKey).isSorted());
    }

    @Test
    void oneKeysMessagesNeverOverlapAndCommitInOrderThroughRetries() throws Exception {
        sendKeyed(2_000, number -> "k" + number % 13);
        Set<Object> running = ConcurrentHashMap.newKeySet();
        AtomicInteger overlaps = new AtomicInteger();
        DroverRoute route = start(r -> r.from(in(DISPATCHER, BY_ACCOUNT + "&retryDelays=5ms&window=100"))
                .process(exchange -> {
                    Object key = exchange.getMessage().getHeader("account");
                    overlaps.addAndGet(running.add(key) ? 0 : 1);
                    LockSupport.parkNanos(20_000); // Gives an overlap time to happen.
                    running.remove(key);
                })
                .filter(exchange -> number(exchange) % 50 == 0)
                .process(OnABroker::failFirstAttempt)
                .end()
                .to(OUT));

        assertKeyOrder(outputs(route, 2_000, "out"), 2_000, 13);
        assertThat(overlaps).hasValue(0);
        until(() -> route.status().keys().isEmpty());
    }

    @Test
    void orderSurvivesPausesThatReturnPartOfWhatWasReturnedBefore() throws Exception {
        sendKeyed(1_500, number -> "k" + number % 3);
        DroverRoute route = start(
                r -> r.from(in(DISPATCHER, BY_ACCOUNT + "&window=600")).delay(1).to(OUT));
        for (int round = 0; round < 12; round++) {
            long held = 1 + round * 20L;
            until(() -> route.status().held() >= held || broker.depth("in") < 300);
            route.pause();
            until(() -> broker.consumers("in") == 0);
            route.unpause();
        }

        assertKeyOrder(outputs(route, 1_500, "out"), 1_500, 3);
    }

    @Test
    void orderSurvivesRestartsWithASmallerWindow() throws Exception {
        sendKeyed(900, number -> "k" + number % 3);
        Semaphore allowed = new Semaphore(0);
        for (int window : List.of(600, 20, 20, 20)) {
            DroverRoute route = start(r -> r.from(in(DISPATCHER, BY_ACCOUNT + "&window=" + window))
                    .routeId("ledger")
                    .process(exchange -> allowed.acquire())
                    .to(OUT));
            until(() -> allowed.getQueueLength() == 3);
            route.pause();
            allowed.release(3);
            context.getRouteController().stopRoute("ledger");
            context.removeRoute("ledger");
        }
        start(r -> r.from(in(DISPATCHER, BY_ACCOUNT + "&window=20")).to(OUT));

        broker.awaitDepth("out", 900);
        assertKeyOrder(broker.bodies("out"), 900, 3);
    }

    @Test
    void aHungKeyHoldsBackNoOtherUntilItsBacklogFillsTheWindow() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        sendKeyed(200, number -> number % 50 == 0 ? "hung" : "k" + number);
        DroverRoute route = start(r -> r.from(in(DISPATCHER, BY_ACCOUNT + "&window=20&performers=2"))
                .filter(r.header("account").isEqualTo("hung"))
                .process(exchange -> release.await())
                .end()
                .to(OUT));

        assertThat(outputs(route, 196, "out")).hasSize(196);
        assertThat(route.status().keys()).containsExactly(new RouteStatus.Key("hung", 4, false, false));

        sendKeyed(30, number -> "hung");
        until(() -> route.status().keys().get(0).blocking());
        assertThat(route.status().reason()).contains("\"hung\"");
        assertThat(route.status().held()).isEqualTo(20);

        release.countDown();
        assertThat(outputs(route, 230, "out")).hasSize(230);
    }

    @Test
    void aKeyThatWaitsForARetryHoldsNoThread() throws Exception {
        sendKeyed(20, number -> number < 2 ? "failing" : "k" + number);
        DroverRoute route = start(r -> r.from(in(DISPATCHER, BY_ACCOUNT + "&performers=1&retryDelays=1h"))
                .filter(exchange -> number(exchange) == 0)
                .process(OnABroker::failFirstAttempt)
                .end()
                .to(OUT));

        assertThat(outputs(route, 18, "out"))
                .containsExactlyInAnyOrderElementsOf(numbers(20).subList(2, 20));
        assertThat(route.status().keys()).containsExactly(new RouteStatus.Key("failing", 2, true, false));
    }

    @Test
    void afterItsLastRetryAMessageIsDeadLetteredAndItsKeyGoesOn() throws Exception {
        sendKeyed(3, number -> "one");
        DroverRoute route = start(r -> r.from(in(DISPATCHER, BY_ACCOUNT + "&retryDelays=5ms,5ms"))
                .validate(r.body().isNotEqualTo("1"))
                .to(OUT));

        assertThat(outputs(route, 2, "out")).containsExactly("0", "2");
        assertThat(onlyDeadLetter().getIntProperty(DroverHeaders.ATTEMPT)).isEqualTo(3);
    }

    @Test
    void aJsonKeyIsReadFromTextAndBytesAndAMessageWithoutOneIsDeadLettered() throws Exception {
        String json = "{\"customer\":{\"id\":7}}";
        broker.send("in", json, "{\"customer\":{}}", "not json");
        broker.send("in", 1, (session, number) -> {
            BytesMessage message = session.createBytesMessage();
            message.writeBytes(json.getBytes(StandardCharsets.UTF_8));
            return message;
        });
        DroverRoute route = start(r -> r.from(in(DISPATCHER, "key=${simpleJsonpath(customer.id)}"))
                .convertBodyTo(String.class)
                .to(OUT));

        assertThat(outputs(route, 2, "out")).containsExactly(json, json);
        broker.awaitDepth("DLQ.in", 2);
        assertThat(broker.browse("DLQ.in"))
                .allSatisfy(dead -> assertThat(dead.getStringProperty(DroverHeaders.ERROR))
                        .contains("the key ${simpleJsonpath(customer.id)}"));
    }

    @Test
    void aSharedQueueNeedsMessageGroups() throws Exception {
        sendKeyed(1, number -> "one");
        start(r -> r.from(in(DISPATCHER, BY_ACCOUNT + "&exclusive=false")).to(OUT));

        assertThat(onlyDeadLetter().getStringProperty(DroverHeaders.ERROR)).contains("no JMSXGroupID");
    }

    @Test
    void aMessageThatExpiresWhileItWaitsIsDeadLetteredUnrun() throws Exception {
        AtomicLong expiry = new AtomicLong(Long.MAX_VALUE);
        DroverRoute route = start(r -> r.from(in(DISPATCHER, "key=${header.JMSPriority}"))
                .process(exchange -> until(() -> System.currentTimeMillis() > expiry.get()))
                .to(OUT));
        until(() -> broker.consumers("in") == 1);
        try (Connection connection = broker.factory().createConnection()) {
            Session session = connection.createSession();
            MessageProducer producer = session.createProducer(session.createQueue("in"));
            producer.send(session.createTextMessage("first"));
            until(() -> route.status().keys().size() == 1);
            Message brief = session.createTextMessage("brief");
            producer.send(brief, DeliveryMode.PERSISTENT, Message.DEFAULT_PRIORITY, 1_500);
            producer.send(session.createTextMessage("last"));
            expiry.set(brief.getJMSExpiration());
        }

        assertThat(outputs(route, 2, "out")).containsExactly("first", "last");
        assertThat(onlyDeadLetter().getStringProperty(DroverHeaders.ERROR)).contains("expired");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "failover:(%s)"})
    void afterALostConnectionAKeyWaitsForItsOldAttemptWhoseOutputIsDiscarded(String url) throws Exception {
        try (FaultProxy proxy = FaultProxy.to(broker.url())) {
            component.setBrokerURL(url.replace("%s", proxy.url()));
            CountDownLatch release = new CountDownLatch(1);
            AtomicInteger starts = new AtomicInteger();
            sendKeyed(1, number -> "slow");
            DroverRoute route = start(r -> r.from(in(DISPATCHER, BY_ACCOUNT))
                    .to(OUT)
                    .filter(r.header("account").isEqualTo("slow"))
                    .process(exchange -> {
                        starts.incrementAndGet();
                        release.await();
                    }));
            until(() -> starts.get() == 1);

            proxy.cut();
            sendKeyed(1, number -> "other");
            assertThat(outputs(route, 1, "out")).hasSize(1);
            assertThat(starts).hasValue(1);

            release.countDown();
            assertThat(outputs(route, 2, "out")).hasSize(2);
            assertThat(starts).hasValue(2);
            assertThat(route.status().totals().retries()).isZero();
            context.stop();
        }
    }

    @Test
    void theWindowIsBoundedInBytes() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        broker.send("in", 200, (session, number) -> {
            BytesMessage message = session.createBytesMessage();
            message.writeBytes(new byte[1 << 20]);
            return message;
        });
        DroverRoute route =
                start(r -> r.from(in(DISPATCHER, "window=1000&performers=1")).process(exchange -> release.await()));

        until(() -> route.status().held() >= 50);
        await().during(Duration.ofMillis(500)).until(() -> broker.inFlight("in") <= 64);
        release.countDown();
        broker.awaitDepth("in", 0);
    }
}
