package io.drover.app.dead;

import static io.drover.app.dead.Letters.dead;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.drover.DroverHeaders;
import io.drover.app.remote.Operator;
import io.drover.support.TestBroker;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.StreamMessage;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeadCommandTest {
    private static final AtomicBoolean DESERIALIZED = new AtomicBoolean();

    private final TestBroker broker = Letters.brokerWithStatistics();
    private Operator operator;

    private static final class Tripwire implements Serializable {
        private static final long serialVersionUID = 1L;

        private void readObject(ObjectInputStream in) {
            DESERIALIZED.set(true);
        }
    }

    @BeforeEach
    void configure(@TempDir Path home) throws Exception {
        operator = Operator.of(home, "drover.broker.url=" + broker.url() + "?jms.trustAllPackages=true");
    }

    @AfterEach
    void stop() throws Exception {
        broker.close();
    }

    @Test
    void listGroupsEveryQueueByCauseAndLeavesAShortQueueUntouched() throws Exception {
        assertThat(operator.run("dead", "list")).contains("There are no dead letters.");
        Letters.send(broker, "orders", 0, 5);
        Letters.send(broker, "eu.payments", 0, 1);
        String firstId = broker.browse("DLQ.orders").get(0).getJMSMessageID();

        assertThat(operator.run("dead", "list"))
                .contains("DLQ.eu.payments: 1 dead letter", "DLQ.orders: 5 dead letters")
                .containsPattern("3  orders .* ago  java.net.SocketTimeoutException: no answer for order #")
                .containsPattern("2  orders .* ago  io.drover.DeadLetterException: order # has no lines");
        assertThat(operator.json("dead", "list", "DLQ.orders", "--json")
                        .at("/0/causes/1/count")
                        .asInt())
                .isEqualTo(2);
        assertThat(operator.run("dead", "replay", "orders", "--dry-run")).startsWith("Would replay 5 dead letters");
        assertThat(broker.browse("DLQ.orders").get(0).getJMSMessageID()).isEqualTo(firstId);
    }

    @Test
    void aReplayKeepsTheIdAndTheSendersPropertiesAndDropsDroversOwn() throws Exception {
        broker.send("DLQ.orders", 1, (session, n) -> {
            Message message = dead(session.createTextMessage("caf\u00e9"), "orders", n);
            message.setStringProperty("JMSXGroupID", "acme");
            message.setLongProperty("amount", 12L);
            message.setJMSCorrelationID("c-1");
            message.setStringProperty("note", "\u00e9 \u6ce8\u6587");
            return message;
        });

        assertThat(operator.run("dead", "replay", "orders"))
                .contains("Replayed 1 dead letter from DLQ.orders to orders; 0 left.");

        Message replayed = broker.browse("orders").get(0);
        Enumeration<?> names = replayed.getPropertyNames();
        assertThat(Collections.list(names).stream().map(String::valueOf))
                .filteredOn(name -> name.startsWith("Drover"))
                .containsExactly(DroverHeaders.MESSAGE_ID);
        assertThat(replayed.getStringProperty(DroverHeaders.MESSAGE_ID)).isEqualTo("ID:0");
        assertThat(replayed.getStringProperty("JMSXGroupID")).isEqualTo("acme");
        assertThat(replayed.getObjectProperty("amount")).isEqualTo(12L);
        assertThat(replayed.getStringProperty("note")).isEqualTo("\u00e9 \u6ce8\u6587");
        assertThat(replayed.getJMSCorrelationID()).isEqualTo("c-1");
        assertThat(replayed.getBody(String.class)).isEqualTo("caf\u00e9");
        assertThat(broker.depth("DLQ.orders")).isZero();
    }

    @Test
    void filtersCombineAndWhatTheyLeaveStaysInOrder() throws Exception {
        broker.send("DLQ.orders", 10, (session, n) -> {
            Message message = dead(session.createTextMessage("" + n), "orders", n);
            long age = Duration.ofHours(10 - n).minusMinutes(30).toMillis();
            message.setLongProperty(DroverHeaders.FAILED_AT, System.currentTimeMillis() - age);
            return message;
        });

        operator.run("dead", "replay", "orders", "--cause", "TIMEOUT", "--newer-than", "8h", "--limit", "2");
        operator.run("dead", "replay", "orders", "--id", "ID:9", "--id", "ID:7");
        operator.run("dead", "purge", "orders", "--cause", "order # has no lines", "--older-than", "5H", "--yes");

        assertThat(broker.bodies("orders")).containsExactly("2", "4", "7", "9");
        assertThat(broker.bodies("DLQ.orders")).containsExactly("0", "5", "6", "8");
    }

    @Test
    void aLetterCannotChooseWhereItIsReplayedTo() throws Exception {
        broker.send(
                "DLQ.orders",
                2,
                (session, n) -> dead(session.createTextMessage("" + n), n == 0 ? "payouts" : "orders", n));

        Operator.Outcome replay = operator.attempt("dead", "replay", "orders");
        operator.run("dead", "purge", "orders", "--yes");

        assertThat(replay.err()).contains("Skipped 1 dead letter from another queue than orders");
        assertThat(broker.bodies("orders")).containsExactly("1");
        assertThat(broker.depth("payouts")).isZero();
        assertThat(broker.bodies("DLQ.orders")).containsExactly("0");
        assertThat(operator.run("dead", "purge", "orders", "--yes", "--any-source"))
                .startsWith("Deleted 1 dead letter");
    }

    @Test
    void aLetterThatLooksLikeTheToolsOwnMarkerIsNotLost() throws Exception {
        broker.send("DLQ.orders", 1, (session, n) -> {
            Message message = dead(session.createMessage(), "orders", n);
            message.setStringProperty("DroverPassEnd", "x");
            message.setStringProperty(Pass.STAMP, "x");
            return message;
        });

        assertThat(operator.json("dead", "replay", "orders", "--json")
                        .get("taken")
                        .asInt())
                .isOne();
        assertThat(broker.depth("orders")).isOne();
    }

    @Test
    void lettersThatTheBrokerGaveUpOnKeepTheirIdAndReplayToTheirOwnQueue() throws Exception {
        broker.send("ActiveMQ.DLQ", 2, (session, n) -> {
            ActiveMQTextMessage message = (ActiveMQTextMessage) session.createTextMessage("" + n);
            message.setOriginalDestination(new ActiveMQQueue(n == 0 ? "plain" : "other"));
            message.setStringProperty("dlqDeliveryFailureCause", "java.lang.Throwable: Message Expired");
            return message;
        });
        String keptId = broker.browse("ActiveMQ.DLQ").get(1).getJMSMessageID();

        operator.run("dead", "replay", "plain", "--dlq", "ActiveMQ.DLQ");

        assertThat(broker.bodies("plain")).containsExactly("0");
        assertThat(operator.run("dead", "show", "--dlq", "ActiveMQ.DLQ", "--id", keptId))
                .contains("other", "Message Expired");
    }

    @Test
    void exportWritesEveryKindOfBodyAndNeverDeserializes() throws Exception {
        broker.send("DLQ.orders", 6, (session, n) -> {
            BytesMessage bytes = session.createBytesMessage();
            bytes.writeBytes(new byte[] {1, 2, 3});
            MapMessage map = session.createMapMessage();
            map.setString("name", "Zo\u00eb");
            StreamMessage stream = session.createStreamMessage();
            stream.writeInt(7);
            stream.writeString("x");
            Message text = session.createTextMessage("two\nlines \u009b");
            Message object = session.createObjectMessage(new Tripwire());
            return dead(
                    List.of(text, bytes, map, stream, object, session.createMessage())
                            .get(n),
                    "orders",
                    n);
        });

        String export = operator.run("dead", "export", "orders");
        operator.run("dead", "replay", "orders", "--id", "none");

        assertThat(operator.run("dead", "export", "orders"))
                .isEqualTo(export)
                .hasLineCount(6)
                .doesNotContain("\u009b");
        List<JsonNode> letters = new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(export)
                .readAll();
        assertThat(letters)
                .map(letter -> letter.get("bodyType").asText())
                .containsExactly("text", "bytes", "map", "stream", "object", "none");
        assertThat(letters.get(0).get("body").asText()).isEqualTo("two\nlines \u009b");
        assertThat(letters.get(1).get("body").asText()).isEqualTo("AQID");
        assertThat(letters.get(2).at("/body/name").asText()).isEqualTo("Zo\u00eb");
        assertThat(letters.get(3).get("body")).hasToString("[7,\"x\"]");
        assertThat(new String(
                        Base64.getDecoder().decode(letters.get(4).get("body").asText()), UTF_8))
                .contains("Tripwire");
        operator.run("dead", "replay", "orders");
        assertThat(DESERIALIZED).isFalse();
    }

    @Test
    void showPrintsTheOldestMatchAsHarmlessText() throws Exception {
        broker.send("DLQ.orders", 3, (session, n) -> dead(session.createTextMessage("\033[2Jbody " + n), "orders", n));

        assertThat(operator.run("dead", "show", "orders", "--cause", "timeout"))
                .contains("ID:0", "\\u001b[2Jbody 0", "at Pricing.price", "pricing")
                .doesNotContain("\033", "ID:2");
        assertThat(operator.refused(1, "dead", "show", "orders", "--id", "ID:77"))
                .contains("no matching dead letters in DLQ.orders");
    }

    @Test
    void doubtfulCommandsAreRefusedAndDeleteNothing() throws JMSException {
        Letters.send(broker, "orders", 0, 2);

        assertThat(operator.refused(2, "dead", "purge", "orders")).contains("--yes");
        assertThat(operator.refused(2, "dead", "purge", "--yes")).contains("QUEUE");
        assertThat(operator.refused(2, "dead", "purge", ">", "--yes")).contains("one queue");
        assertThat(operator.refused(2, "dead", "purge", "orders", "--yes", "--older-than", "7"))
                .contains("7d");
        assertThat(operator.refused(2, "dead", "purge", "orders", "--yes", "--cause", ""))
                .contains("empty");
        assertThat(operator.refused(2, "dead", "purge", "orders", "--yes", "--limit", "0"))
                .contains("at least 1");
        assertThat(operator.refused(2, "dead", "replay", "DLQ.orders", "--dlq", "DLQ.orders"))
                .contains("the same");
        assertThat(operator.run("dead", "purge", "orders", "--yes", "--dry-run"))
                .startsWith("Would delete 2");
        assertThat(broker.depth("DLQ.orders")).isEqualTo(2);
    }
}
