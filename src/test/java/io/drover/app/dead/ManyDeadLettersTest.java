package io.drover.app.dead;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.app.Brokers;
import io.drover.app.Drover;
import io.drover.app.EmbeddedBroker;
import io.drover.app.remote.Operator;
import io.drover.app.remote.QueueStatistics;
import io.drover.support.ChildJvm;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On the broker that Drover ships, which stores to disk and lets a browser see 400 messages. */
class ManyDeadLettersTest {
    private EmbeddedBroker broker;
    private Operator operator;
    private Connection connection;

    @BeforeEach
    void start(@TempDir Path home) throws Exception {
        operator = Operator.of(home, "drover.embedded.port=0");
        broker = EmbeddedBroker.start(operator.settings());
        connection = Brokers.connect(operator.settings());
    }

    @AfterEach
    void stop() throws JMSException {
        connection.close();
        broker.close();
    }

    @Test
    void listCountsPastTheBrowseLimit() throws Exception {
        fill(401);
        assertThat(operator.run("dead", "list")).contains("DLQ.orders: 401 dead letters");
    }

    @Test
    void aHundredThousandReplayOnceAndInOrderInASmallHeapThroughAKill() throws Exception {
        fill(100_000);
        QueueStatistics statistics = QueueStatistics.on(connection).orElseThrow();

        try (ChildJvm killed = replay()) {
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> statistics.of("orders").messages() > 2_000);
            killed.kill();
        }
        await().until(() -> broker.service().getBroker().getClients().length == 1);
        try (ChildJvm second = replay()) {
            assertThat(second.awaitExit()).as(second.output()).isZero();
            assertThat(second.output()).contains("; 0 left.");
        }

        assertThat(statistics.of("DLQ.orders").messages()).isZero();
        assertThat(statistics.of("orders").messages()).isEqualTo(100_000);
        Session session = connection.createSession(Session.DUPS_OK_ACKNOWLEDGE);
        MessageConsumer consumer = session.createConsumer(session.createQueue("orders"));
        for (int n = 0; n < 100_000; n++) {
            assertThat(consumer.receive(60_000).getBody(String.class)).isEqualTo("" + n);
        }
    }

    private ChildJvm replay() {
        return ChildJvm.start(
                List.of("-Xmx32m"), jar -> true, Drover.class, operator.arguments("dead", "replay", "orders"));
    }

    private void fill(int count) throws JMSException {
        try (Session session = connection.createSession(Session.SESSION_TRANSACTED)) {
            MessageProducer producer = session.createProducer(session.createQueue("DLQ.orders"));
            for (int n = 0; n < count; n++) {
                producer.send(Letters.dead(session.createTextMessage("" + n), "orders", n));
                if (n % 1_000 == 0) {
                    session.commit();
                }
            }
            session.commit();
        }
    }
}
