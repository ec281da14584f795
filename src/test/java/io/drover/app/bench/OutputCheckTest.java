package io.drover.app.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.support.TestBroker;
import jakarta.jms.Connection;
import jakarta.jms.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class OutputCheckTest {
    private static final TestBroker BROKER = new TestBroker();
    private static final Load UNORDERED = Load.of(4, 1, Work.NONE);
    private static final Load ONE_KEY = UNORDERED.withKeys(1);

    @AfterAll
    static void stopBroker() throws Exception {
        BROKER.close();
    }

    @Test
    void acceptsEachOutputOnceInKeyOrder() throws Exception {
        assertThat(check(ONE_KEY, 0, 1, 2, 3)).containsExactly(0, 1, 2, 3);
    }

    @Test
    void acceptsAnyOrderWithoutKeys() throws Exception {
        assertThat(check(UNORDERED, 3, 1, 0, 2)).containsExactly(3, 1, 0, 2);
    }

    @Test
    void catchesALostOutput() {
        assertThatThrownBy(() -> check(UNORDERED, 0, 1, 3)).hasMessage("wrong output for 4 messages: 1 lost");
    }

    @Test
    void catchesARepeatEvenAfterTheExpectedCount() {
        assertThatThrownBy(() -> check(UNORDERED, 0, 1, 2, 3, 1)).hasMessageEndingWith(": 1 repeated");
    }

    @Test
    void aRepeatDoesNotMakeUpForALoss() {
        assertThatThrownBy(() -> check(UNORDERED, 0, 1, 1, 3)).hasMessageEndingWith(": 1 lost, 1 repeated");
    }

    @Test
    void catchesAReorderedOutput() {
        assertThatThrownBy(() -> check(ONE_KEY, 0, 2, 1, 3)).hasMessageEndingWith(": 1 out of key order");
    }

    @Test
    void expectsEveryOneOfSeveralOutputs() {
        Load twice = UNORDERED.withMessages(2).withOutputs(2);
        assertThatCode(() -> check(twice, 0, 0, 1, 1)).doesNotThrowAnyException();
        assertThatThrownBy(() -> check(twice, 0, 0, 1)).hasMessageEndingWith(": 1 lost");
    }

    @Test
    void catchesAChangedBodyAndAnOutputOfNoInput() {
        Audit audit = new Audit(UNORDERED.withMessages(1));
        audit.saw(0, UNORDERED.body().substring(1));
        audit.saw(7, UNORDERED.body());
        assertThatThrownBy(audit::verify).hasMessageEndingWith(": 1 lost, 2 damaged");
    }

    /** Puts these outputs on a queue and checks them as a run does. Returns what the receiver saw. */
    private static List<Integer> check(Load load, int... numbers) throws Exception {
        String queue = Queues.fresh().output();
        BROKER.send(queue, numbers.length, (session, index) -> {
            Message message = session.createTextMessage(load.body());
            message.setIntProperty(Load.NUMBER_PROPERTY, numbers[index]);
            return message;
        });
        List<Integer> seen = new ArrayList<>();
        try (Connection connection = new Address(BROKER.url(), Map.of()).connect()) {
            new Receiver(connection, queue, load, seen::add).verify();
        }
        return seen;
    }
}
