package io.drover.app.lines;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.app.Drover;
import io.drover.app.remote.Operator;
import io.drover.support.FaultProxy;
import io.drover.support.TestBroker;
import jakarta.jms.DeliveryMode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SendAndReceiveTest {
    @TempDir
    Path home;

    private final TestBroker broker = new TestBroker();
    private Operator operator;

    @BeforeEach
    void configure() throws IOException {
        operator = Operator.of(home, "drover.broker.url=" + broker.url(), "drover.max-message-size=1KiB");
    }

    @AfterEach
    void stop() throws Exception {
        broker.close();
    }

    private String file(String text) throws IOException {
        return Files.writeString(home.resolve("in.txt"), text).toString();
    }

    @Test
    void linesComeBackInOrderAcrossManyTransactions() throws IOException {
        String text =
                IntStream.range(0, 2_500).mapToObj(i -> "línea " + i + "\n").collect(Collectors.joining());

        assertThat(operator.run("send", "q", file(text))).isEqualToIgnoringNewLines("Committed 2,500 messages to q.");
        assertThat(operator.run("receive", "q", "--max", "2500", "--wait", "30"))
                .isEqualTo(text);
        broker.awaitDepth("q", 0);
    }

    @Test
    void aWindowsFileSendsTheSameMessagesAsACleanOne() throws Exception {
        operator.run("send", "q", file("\uFEFFone\r\n\r\n  \r\n two \r\nthree"));

        assertThat(broker.bodies("q")).containsExactly("one", " two ", "three");
    }

    @Test
    void headersReachEveryMessage() throws Exception {
        operator.run(
                "send",
                "q",
                file("a"),
                "--header",
                "note=x=y",
                "--header",
                "JMSXGroupID=g",
                "--header",
                "JMSPriority=7",
                "--header",
                "JMSReplyTo=answers",
                "--header",
                "JMSCorrelationID=c");

        assertThat(broker.browse("q").get(0).getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
        assertThat(operator.json("receive", "q", "--json", "--max", "1", "--wait", "30")
                        .get("properties"))
                .hasToString("{\"JMSCorrelationID\":\"c\",\"JMSPriority\":7,\"JMSReplyTo\":\"queue://answers\","
                        + "\"JMSXGroupID\":\"g\",\"note\":\"x=y\"}");
    }

    @Test
    void aBadLineStopsTheSendWhichSaysHowToGoOn() throws Exception {
        Path latin1 =
                Files.write(home.resolve("in.txt"), new byte[] {'a', '\n', '\n', 'b', '\n', (byte) 0xE9, '\n', 'c'});

        assertThat(operator.refused(1, "send", "q", latin1.toString()))
                .contains("in.txt:4: this is not UTF-8", "Committed 2 messages to q", "--skip 3");
        assertThat(operator.run("send", "q", file("a\n\nb\né\nc"), "--skip", "3", "--json"))
                .isEqualToIgnoringNewLines("{\"committed\":2}");
        assertThat(broker.bodies("q")).containsExactly("a", "b", "é", "c");
    }

    @Test
    void aLineOverTheLimitAndAMissingFileAreRefused() throws IOException {
        assertThat(operator.refused(1, "send", "q", file("a\n" + "x".repeat(1025))))
                .contains("in.txt:2: the line is longer", "Committed 1 message to q");
        assertThat(operator.refused(1, "send", "q", home.resolve("absent").toString()))
                .contains("absent: no such file");
    }

    @Test
    void aCommitWhoseAnswerIsLostIsReportedAsInDoubt() throws Exception {
        try (FaultProxy proxy = FaultProxy.to(broker.url())) {
            CompletableFuture<?> cut = proxy.cutAfterNextCommit();

            assertThat(Operator.of(home, "drover.broker.url=" + proxy.url()).refused(1, "send", "q", file("a\nb\n")))
                    .contains("Committed 0 messages", "Lines 1 to 2 were either all committed or none");
            assertThat(cut).isCompleted();
        }
    }

    @Test
    void maxLeavesTheRestUntouched() throws Exception {
        broker.send("q", "a", "b", "c", "d");

        assertThat(operator.run("receive", "q", "--max", "2", "--wait", "30")).isEqualTo("a\nb\n");
        assertThat(broker.bodies("q")).containsExactly("c", "d");
        assertThat(broker.browse("q").get(0).getJMSRedelivered()).isFalse();
    }

    @Test
    void anEmptyQueueGivesNoOutput() {
        assertThat(operator.attempt("receive", "q", "--wait", "0.1"))
                .isEqualTo(new Operator.Outcome(0, "", "Took 0 messages from q." + System.lineSeparator()));
    }

    @Test
    void aMessageThatIsNotOneLineStaysUntilJsonIsAskedFor() throws Exception {
        broker.send("q", "a", "b", "c", "two\nlines", "d");

        Operator.Outcome plain = operator.attempt("receive", "q", "--wait", "30");
        assertThat(plain.exit()).isOne();
        assertThat(plain.out()).isEqualTo("a\nb\nc\n");
        assertThat(plain.err()).contains("Use --json", "Took 3 messages");
        assertThat(operator.json("receive", "q", "--json", "--max", "1", "--wait", "30")
                        .get("body")
                        .asText())
                .isEqualTo("two\nlines");
        assertThat(broker.bodies("q")).containsExactly("d");
    }

    @Test
    void nothingIsTakenWhenTheOutputCannotBeWritten() throws Exception {
        broker.send("q", "a", "b");
        PrintWriter closed = new PrintWriter(Writer.nullWriter());
        closed.close();

        assertThat(Drover.execute(closed, closed, operator.arguments("receive", "q", "--wait", "30")))
                .isOne();
        assertThat(broker.bodies("q")).containsExactly("a", "b");
    }
}
