package io.drover.app.dead;

import static io.drover.app.dead.Letters.bodies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.drover.app.dead.Visitor.Fate;
import io.drover.app.remote.Operator;
import io.drover.support.FaultProxy;
import io.drover.support.TestBroker;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The broker here has no statistics plugin, so every command takes the queue round. */
class PassTest {
    private static final DeadQueue QUEUE = new DeadQueue("orders", "DLQ.orders");

    private final TestBroker broker = new TestBroker();

    @TempDir
    private Path home;

    @AfterEach
    void stop() throws Exception {
        broker.close();
    }

    private static int number(Letter letter) {
        return Integer.parseInt(letter.id().substring("ID:".length()));
    }

    private void pass(Visitor visitor) throws JMSException, IOException {
        try (Connection connection = broker.factory().createConnection()) {
            connection.start();
            Pass.run(connection, QUEUE, 100, visitor);
        }
    }

    /** A pass that keeps everything while new letters arrive among the kept ones. */
    private void passWithArrivals(int at, int from, int to) throws Exception {
        pass(letter -> {
            assertThat(number(letter)).as("only what was there at the start").isLessThan(from);
            if (number(letter) == at) {
                Letters.send(broker, "orders", from, to);
            }
            return Fate.KEEP;
        });
    }

    @Test
    void lettersThatArriveDuringAPassAreLeftAloneAndReplayAfterTheOlderOnes() throws Exception {
        Letters.send(broker, "orders", 0, 2_500);
        passWithArrivals(1_200, 2_500, 2_600);
        passWithArrivals(10, 2_600, 2_700);
        passWithArrivals(2_650, 2_700, 2_710);

        pass(letter -> Fate.REPLAY);

        assertThat(broker.bodies("orders")).isEqualTo(bodies(0, 2_710, n -> true));
        assertNothingIsLeft();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1_700, 2_499, 2_500, 3_900})
    void theNextPassFinishesOneThatWasCutShortAtAnyLetter(int last) throws Exception {
        Letters.send(broker, "orders", 0, 2_500);
        passWithArrivals(1_200, 2_500, 4_000);

        assertThatThrownBy(() -> pass(letter -> {
                    if (number(letter) == last) {
                        throw new IOException("cut short");
                    }
                    return number(letter) % 2 == 0 ? Fate.REPLAY : Fate.KEEP;
                }))
                .hasMessage("cut short");
        pass(letter -> number(letter) % 2 == 0 ? Fate.REPLAY : Fate.KEEP);

        assertThat(broker.bodies("orders")).isEqualTo(bodies(0, 4_000, n -> n % 2 == 0));
        assertThat(broker.bodies("DLQ.orders")).isEqualTo(bodies(0, 4_000, n -> n % 2 == 1));
        pass(letter -> Fate.DROP);
        assertNothingIsLeft();
    }

    @Test
    void aConnectionLostAroundACommitLosesAndRepeatsNothing() throws Exception {
        Letters.send(broker, "orders", 0, 1_500);
        try (FaultProxy proxy = FaultProxy.to(broker.url())) {
            Operator operator = Operator.of(home, "drover.broker.url=" + proxy.url());
            var cut = proxy.cutAfterNextCommit();

            assertThat(operator.refused(1, "dead", "replay", "orders", "--cause", "timeout"))
                    .contains("run the command again");
            assertThat(cut).isCompleted();
            await().until(() -> broker.service().getBroker().getClients().length == 0);
            operator.run("dead", "replay", "orders", "--cause", "timeout");
        }
        assertThat(broker.bodies("orders")).isEqualTo(bodies(0, 1_500, n -> n % 2 == 0));
        assertThat(broker.bodies("DLQ.orders")).isEqualTo(bodies(0, 1_500, n -> n % 2 == 1));
    }

    @Test
    void aQueueThatSortsByPriorityShowsEachLetterOnce() throws Exception {
        broker.service().getDestinationPolicy().getDefaultEntry().setPrioritizedMessages(true);
        Letters.send(broker, "orders", 0, 2_500);
        List<String> seen = new ArrayList<>();

        pass(letter -> {
            seen.add("" + number(letter));
            return Fate.KEEP;
        });

        assertThat(seen).isEqualTo(bodies(0, 2_500, n -> true));
        assertThat(broker.depth("DLQ.orders")).isEqualTo(2_500);
    }

    @Test
    void aSecondToolOnTheSameQueueIsTurnedAway() throws Exception {
        Letters.send(broker, "orders", 0, 1);
        Operator operator = Operator.of(home, "drover.broker.url=" + broker.url());
        try (DeadLetters first = new DeadLetters(operator.settings(), new PrintWriter(Writer.nullWriter()))) {
            long read = first.letters(
                    QUEUE,
                    Selection.ALL,
                    letter -> assertThat(operator.refused(1, "dead", "replay", "orders"))
                            .contains("another command or console"));
            assertThat(read).isOne();
        }
        assertThat(operator.refused(1, "dead", "list")).contains("Name the QUEUE");
        assertThat(operator.run("dead", "list", "orders")).contains("1 dead letter");
    }

    private void assertNothingIsLeft() {
        assertThat(List.of(QUEUE.name(), QUEUE.asideQueue(), QUEUE.passQueue()))
                .allMatch(queue -> broker.depth(queue) == 0);
    }
}
