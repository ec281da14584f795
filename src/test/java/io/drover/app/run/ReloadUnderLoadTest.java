package io.drover.app.run;

import static io.drover.app.run.TestHome.route;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.app.Brokers;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadUnderLoadTest {
    private static final int EDITS = 50;
    private static final int KEYS = 8;
    private static final int SENT_PER_EDIT = 160;

    @TempDir
    Path folder;

    /** Both patterns call one shared route. In turn a version changes that route, the consumers, or only their count. */
    private static String version(int number) {
        String consumers = "setHeader: {name: version, constant: " + (number + 2) / 3 + "}";
        int count = 2 + number % 3;
        return route(
                        "shared",
                        "direct:shared",
                        "delay: {constant: 8}",
                        "setBody: {simple: '${body} v" + number / 3 + "'}")
                + route(
                        "keyed",
                        "dispatcher:activemq:queue:keyed?key=RAW(${header.key})&performers=" + count,
                        consumers,
                        "to: direct:shared",
                        "to: activemq:queue:keyed.out")
                + route(
                        "any",
                        "competing:activemq:queue:any?concurrentConsumers=" + count,
                        consumers,
                        "to: direct:shared",
                        "to: activemq:queue:any.out");
    }

    private static final List<UnaryOperator<String>> BREAKAGES = List.of(
            yaml -> "",
            yaml -> yaml.substring(0, yaml.length() - 5),
            yaml -> yaml.substring(0, yaml.lastIndexOf("        - to")),
            yaml -> yaml.replace("    from:", "   from:"),
            yaml -> yaml.replace("performers", "performer"),
            yaml -> yaml.replace("delay: {constant: 8}", "bean: {ref: absent}"),
            yaml -> yaml.replace("to: activemq:queue:any", "to: activmq:queue:any"),
            yaml -> yaml.replace("queue:keyed?", "queue:{{absent}}?"),
            yaml -> yaml.replace("id: any", "id: keyed"),
            yaml -> yaml.replace("\"direct:shared\"", "\"direct:renamed\""),
            yaml -> yaml.replace("id: shared", "id: shared\n    routePolicyRef: failing")
                    + TestHome.bean("failing", ReloadTest.FailingStart.class));

    @Test
    void fiftyEditsHalfOfThemBrokenLoseRepeatAndReorderNothing() throws Exception {
        TestHome home = new TestHome(folder);
        home.write("a.camel.yaml", version(0));
        int total = EDITS * SENT_PER_EDIT;
        try (Instance instance = home.start();
                Connection connection = Brokers.connect(home.operator.settings())) {
            Session session = connection.createSession(true, Session.SESSION_TRANSACTED);
            for (int edit = 0; edit < EDITS; edit++) {
                send(session, edit * SENT_PER_EDIT);
                boolean broken = edit % 2 == 0;
                String good = version(edit / 2 + 1);
                String yaml =
                        broken ? BREAKAGES.get(edit / 2 % BREAKAGES.size()).apply(good) : good;

                List<String> problems = TestHome.judged(instance, () -> home.write("a.camel.yaml", yaml));

                assertThat(problems).as("edit %d:%n%s", edit, yaml).hasSize(broken ? 1 : 0);
            }

            List<String> keyed = home.receive("keyed.out", total);
            assertThat(byKey(keyed.stream().map(ReloadUnderLoadTest::number)))
                    .isEqualTo(byKey(IntStream.range(0, total).boxed()));
            assertThat(home.receive("any.out", total).stream()
                            .map(ReloadUnderLoadTest::number)
                            .sorted()
                            .toList())
                    .isEqualTo(IntStream.range(0, total).boxed().toList());
            assertThat(keyed).anyMatch(body -> body.endsWith(" v0")).anyMatch(body -> body.endsWith(" v8"));
            for (String queue : List.of("keyed.out", "any.out", "keyed", "any", "DLQ.keyed", "DLQ.any")) {
                assertThat(home.rest(queue)).as(queue).isEmpty();
            }
        }
    }

    private static void send(Session session, int first) throws JMSException {
        try (MessageProducer producer = session.createProducer(null)) {
            for (int number = first; number < first + SENT_PER_EDIT; number++) {
                for (String queue : List.of("keyed", "any")) {
                    Message message = session.createTextMessage(String.valueOf(number));
                    message.setIntProperty("key", number % KEYS);
                    producer.send(session.createQueue(queue), message);
                }
            }
            session.commit();
        }
    }

    private static int number(String body) {
        return Integer.parseInt(body.substring(0, body.indexOf(' ')));
    }

    private static Map<Integer, List<Integer>> byKey(Stream<Integer> numbers) {
        return numbers.collect(Collectors.groupingBy(number -> number % KEYS));
    }
}
