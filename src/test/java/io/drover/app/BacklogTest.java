package io.drover.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.app.remote.Operator;
import io.drover.support.ChildJvm;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backlogs that are larger than the embedded broker's heap. */
class BacklogTest {
    private static final int QUEUES = 16;
    private static final int MESSAGES = 60;

    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(ints = {DeliveryMode.PERSISTENT, DeliveryMode.NON_PERSISTENT})
    void queuesThatNobodyReadsBlockNeitherSendersNorOtherQueues(int deliveryMode) throws Exception {
        Operator operator = Operator.of(home, "drover.embedded.port=0");
        try (ChildJvm broker =
                ChildJvm.start(List.of("-Xmx80m"), jar -> true, Drover.class, operator.arguments("broker"))) {
            broker.awaitLine("Workers join");
            try (Connection connection = Brokers.connect(operator.settings())) {
                Session session = connection.createSession(true, Session.SESSION_TRANSACTED);
                MessageProducer producer = session.createProducer(null);
                producer.setDeliveryMode(deliveryMode);
                for (int i = 0; i < QUEUES * MESSAGES; i++) {
                    producer.send(
                            session.createQueue("q" + i / MESSAGES), session.createTextMessage("x".repeat(100_000)));
                    if (i % 10 == 9) {
                        session.commit();
                    }
                }
                // At 100% no queue can read from disk, and the broker's periodic look for expired messages adds to it.
                assertThat(memoryPercent(connection)).isLessThan(75);
            }

            assertThat(operator.run("receive", "q" + (QUEUES - 1), "--max", "" + MESSAGES, "--wait", "10")
                            .lines()
                            .count())
                    .isEqualTo(MESSAGES);
        }
    }

    private static int memoryPercent(Connection connection) throws JMSException {
        Session session = connection.createSession();
        Message query = session.createMessage();
        query.setJMSReplyTo(session.createTemporaryQueue());
        MessageConsumer answers = session.createConsumer(query.getJMSReplyTo());
        session.createProducer(session.createQueue("ActiveMQ.Statistics.Broker"))
                .send(query);
        return ((MapMessage) answers.receive(30_000)).getInt("memoryPercentUsage");
    }
}
