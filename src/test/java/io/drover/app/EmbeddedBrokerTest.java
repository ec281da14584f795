package io.drover.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmbeddedBrokerTest {
    @TempDir
    Path home;

    private Settings settings() {
        return Settings.defaults(home).with(Key.EMBEDDED_PORT, "0");
    }

    private static String port(EmbeddedBroker broker) {
        return broker.url().replaceFirst(".*:", "");
    }

    @Test
    void aBusyPortAndALockedFolderEachGetOneLine() {
        try (EmbeddedBroker first = EmbeddedBroker.start(settings())) {
            Settings samePort = settings().with(Key.DATA_DIR, "other").with(Key.EMBEDDED_PORT, port(first));

            assertThatThrownBy(() -> EmbeddedBroker.start(samePort))
                    .isInstanceOf(UserError.class)
                    .hasMessageContainingAll("cannot listen on 127.0.0.1:" + port(first), "drover.embedded.port");
            assertThatThrownBy(() -> EmbeddedBroker.start(settings()))
                    .isInstanceOf(UserError.class)
                    .hasMessageContainingAll("is locked by another Drover", "DROVER_BROKER_URL=" + first.url());
        }
    }

    @Test
    void itWillNotListenBeyondLoopbackWithoutAPassword() {
        assertThatThrownBy(() -> EmbeddedBroker.start(settings().with(Key.EMBEDDED_HOST, "0.0.0.0")))
                .hasMessageContainingAll("other machines can reach", "drover.broker.password");
    }

    @Test
    void aWrongPasswordIsNamedAndNotShown() throws JMSException {
        Settings secured = settings().with(Key.BROKER_USER, "drover").with(Key.BROKER_PASSWORD, "right");
        try (EmbeddedBroker broker = EmbeddedBroker.start(secured)) {
            Brokers.connect(secured).close();

            assertThatThrownBy(() -> Brokers.connect(secured.with(Key.BROKER_PASSWORD, "hunter2")))
                    .hasMessageContaining(broker.url() + " refused the user name or password")
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void aBrokerThatIsGoneGetsOneLineWithoutTheUrlsOptions() {
        String url;
        try (EmbeddedBroker broker = EmbeddedBroker.start(settings())) {
            url = broker.url();
        }

        assertThatThrownBy(() -> Brokers.connect(settings())).hasMessageStartingWith("no broker is running in");
        assertThatThrownBy(() -> Brokers.connect(settings().with(Key.BROKER_URL, url + "?jms.password=hunter2")))
                .hasMessageStartingWith("cannot reach the broker at " + url + ": Connection refused")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aCommandDoesNotMistakeAnotherBrokerForOneThatWasKilled() throws IOException {
        try (EmbeddedBroker other = EmbeddedBroker.start(settings().with(Key.DATA_DIR, "other"))) {
            new BrokerAddress(other.url(), "the killed one").write(Files.createDirectory(home.resolve("data")));

            assertThatThrownBy(() -> Brokers.connect(settings())).hasMessageStartingWith("no broker is running in");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    tcp://h:1?jms.password=a,b)c                     | tcp://h:1
                    ssl://user:secret@h:1                            | ssl://h:1
                    failover:(tcp://a:1?x=1,tcp://b:2)?jms.password=p | failover:(tcp://a:1,tcp://b:2)
                    """)
    void aUrlIsShownWithoutItsSecrets(String url, String shown) {
        assertThat(Brokers.redact(url)).isEqualTo(shown);
    }

    @Test
    void aMessageAtTheLimitSurvivesARestartAndALargerOneIsRefused() throws JMSException {
        Settings small = settings().with(Key.MAX_MESSAGE_SIZE, "100KiB");
        String largest = "x".repeat(100 * 1024);
        EmbeddedBroker first = EmbeddedBroker.start(small);
        try (first;
                Connection connection = Brokers.connect(small)) {
            Session session = connection.createSession();
            MessageProducer producer = session.createProducer(session.createQueue("q"));
            producer.send(session.createTextMessage(largest));

            assertThatThrownBy(() -> producer.send(session.createTextMessage(largest.repeat(2))))
                    .hasMessageContaining("larger than max allowed");
        }
        EmbeddedBroker second = EmbeddedBroker.start(small);
        try (second;
                Connection connection = Brokers.connect(small)) {
            Session session = connection.createSession();
            assertThat(session.createConsumer(session.createQueue("q"))
                            .receive(30_000)
                            .getBody(String.class))
                    .isEqualTo(largest);
        }
    }

    @Test
    void aNonPersistentMessageThatExpiresIsKeptAsADeadLetter() throws JMSException {
        EmbeddedBroker broker = EmbeddedBroker.start(settings());
        try (broker;
                Connection connection = Brokers.connect(settings())) {
            Session session = connection.createSession();
            MessageProducer producer = session.createProducer(session.createQueue("q"));
            producer.send(session.createTextMessage("late"), DeliveryMode.NON_PERSISTENT, 4, 1);
            MessageConsumer dead = session.createConsumer(session.createQueue("ActiveMQ.DLQ"));

            Message letter = await().until(
                            () -> {
                                // The broker notices the expiry when someone asks for the message.
                                session.createBrowser(session.createQueue("q"))
                                        .getEnumeration()
                                        .hasMoreElements();
                                return dead.receive(100);
                            },
                            found -> found != null);
            assertThat(letter.getBody(String.class)).isEqualTo("late");
        }
    }

    @Test
    void deliveryCountsOutliveAnUncleanStopButNotACleanOne() throws JMSException {
        List<Integer> counts = new ArrayList<>();
        for (boolean clean : List.of(false, false, true, true)) {
            try (EmbeddedBroker broker = EmbeddedBroker.start(settings());
                    Connection connection = Brokers.connect(settings())) {
                Session session = connection.createSession(true, Session.SESSION_TRANSACTED);
                if (counts.isEmpty()) {
                    session.createProducer(session.createQueue("q")).send(session.createTextMessage("x"));
                    session.commit();
                }
                Message message =
                        session.createConsumer(session.createQueue("q")).receive(30_000);
                counts.add(message.getIntProperty("JMSXDeliveryCount"));
                if (!clean) {
                    broker.keepDeliveryCounts();
                }
            }
        }

        assertThat(counts).containsExactly(1, 2, 3, 1);
    }
}
