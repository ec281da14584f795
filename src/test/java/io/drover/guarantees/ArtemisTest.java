package io.drover.guarantees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.DroverHeaders;
import io.drover.guarantees.Network.Url;
import io.drover.guarantees.Workload.Kind;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.util.Collections;
import java.util.Random;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to Artemis. The fault scenarios run on it in the other classes. */
class ArtemisTest {
    private Scenario scenario;
    private ActiveMQConnectionFactory factory;

    @BeforeEach
    void start() throws Exception {
        scenario = Scenario.of(Vendor.ARTEMIS, Subject.COMPETING, Url.TCP);
        scenario.workload.failing(0, 0);
        factory = new ActiveMQConnectionFactory(scenario.network().url());
    }

    @AfterEach
    void stop() throws Exception {
        scenario.close();
        factory.close();
    }

    @Test
    void busyConsumersReserveNothingAndTheHostsFactoryKeepsItsSettings() throws Exception {
        factory.setClientID("host");
        int window = factory.getConsumerWindowSize();
        scenario.sendEach(Collections.nCopies(4, Kind.GATED).toArray(Kind[]::new));
        scenario.send(100);
        scenario.startService(factory);
        scenario.await("all four consumers are busy", () -> scenario.board.started() == 4);

        WorkerProcess late = scenario.startProcess();

        scenario.await("a late process does all the rest", () -> scenario.board.started() == 104);
        assertThat(scenario.board.runsBy(late.number)).isEqualTo(100);
        assertThat(factory.getConsumerWindowSize()).isEqualTo(window).isPositive();
        assertThat(factory.getClientID()).isEqualTo("host");
        scenario.verify();
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 300_000})
    void aMessageWithADuplicateIdSurvivesRetriesAndDeadLettering(int size) throws Exception {
        byte[] body = new byte[size];
        new Random(size).nextBytes(body);
        scenario.startService(factory);
        try (JMSContext jms = factory.createContext()) {
            BytesMessage message = jms.createBytesMessage();
            message.writeBytes(body);
            message.setIntProperty(Queues.ID, 0);
            message.setIntProperty(Queues.KEY, 0);
            message.setStringProperty(Queues.KIND, Kind.BAD.name());
            message.setStringProperty("_AMQ_DUPL_ID", "order-17");
            ((ActiveMQMessage) message).getCoreMessage().putStringProperty("trace-id", "abc");
            jms.createProducer().setPriority(7).send(jms.createQueue(Queues.IN), message);

            Message dead = jms.createConsumer(jms.createQueue(Queues.DEAD)).receive(60_000);

            assertThat(dead.getBody(byte[].class)).isEqualTo(body);
            assertThat(dead.getIntProperty(DroverHeaders.ATTEMPT)).isEqualTo(3);
            assertThat(dead.getStringProperty(DroverHeaders.MESSAGE_ID)).isEqualTo(message.getJMSMessageID());
            assertThat(dead.getStringProperty("originalDuplicateId")).isEqualTo("order-17");
            assertThat(dead.getStringProperty("trace-id")).isEqualTo("abc");
            assertThat(dead.getJMSPriority()).isEqualTo(7);
        }
    }

    @Test
    void aSelectorLeavesOtherMessagesOnTheQueue() throws Exception {
        scenario.options("&selector=RAW(kind = 'HEALTHY' AND JMSPriority = 4)");
        scenario.sendEach(Kind.SLOW, Kind.HEALTHY);
        scenario.startService(factory);
        scenario.await("the match runs", () -> scenario.board.runs(1) == 1);
        scenario.stopOldestWorker();

        assertThat(scenario.board.runs(0)).isZero();
    }

    @Test
    void aMalformedSelectorIsRefused() {
        scenario.options("&selector=RAW(kind = = 1)");

        assertThatThrownBy(() -> scenario.startService(factory)).hasStackTraceContaining("is not a JMS selector");
    }

    @Test
    void aFactoryThatAcknowledgesBeforeDeliveryIsRefused() {
        factory.setPreAcknowledge(true);

        assertThatThrownBy(() -> scenario.startService(factory)).hasStackTraceContaining("preAcknowledge=true");
    }

    @Test
    void aDispatcherIsRefusedWithAPointerToCompeting() throws Exception {
        try (Scenario dispatching = Scenario.of(Vendor.ARTEMIS, Subject.DISPATCHER, Url.TCP)) {
            assertThatThrownBy(dispatching::startService).hasStackTraceContaining("competing:");
        }
    }
}
