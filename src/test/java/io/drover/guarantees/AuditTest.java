package io.drover.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.guarantees.Audit.Check;
import io.drover.guarantees.Network.Url;
import io.drover.guarantees.Queues.Found;
import io.drover.guarantees.Workload.Kind;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A suite that can't fail proves nothing. */
class AuditTest {
    @Test
    void stockDefaultsAreCaughtLosingTheMessagesThatWereRunningAtAKill() throws Exception {
        try (Scenario scenario = Scenario.of(Vendor.CLASSIC, Subject.STOCK, Url.TCP)) {
            scenario.workload.failing(0, 0);
            scenario.startProcess();
            scenario.sendEach(Kind.GATED);
            scenario.await("it runs", () -> scenario.board.runs(0) == 1);
            scenario.send(20);
            scenario.killOldestWorker();
            scenario.startService();

            assertThat(scenario.audit(Duration.ofSeconds(1)).culprits(Check.LOST))
                    .contains("0");
        }
    }

    @Test
    void overlapIsSeenWhenARouteIgnoresKeys() throws Exception {
        try (Scenario scenario = Scenario.of(Vendor.CLASSIC, Subject.DISPATCHER_WITHOUT_KEY, Url.TCP)) {
            scenario.send(List.of(scenario.workload.next(Kind.GATED, 7), scenario.workload.next(Kind.GATED, 7)));
            scenario.startService();
            scenario.await("both run", () -> scenario.board.started() == 2);

            assertThat(scenario.board.overlapped(0) || scenario.board.overlapped(1))
                    .isTrue();
            scenario.verify();
        }
    }

    @Test
    void eachCheckNamesTheMessagesAtFault() {
        Workload workload = new Workload(1);
        Stream.generate(() -> Kind.HEALTHY).limit(7).forEach(kind -> workload.next(kind, 0));
        workload.next(Kind.FLAKY, 0);
        Audit audit = new Audit(workload, true);

        Stream.of(1, 0, 1).forEach(id -> audit.output(new Found(id, 1, 1, "")));
        audit.deadLetter(new Found(3, 3, 0, "unlucky"));
        audit.leftOn("payments", new Found(4, 0, 0, ""));
        audit.output(new Found(5, 2, 1, ""));
        audit.output(new Found(6, 1, 1, ""));
        audit.output(new Found(7, 1, 1, ""));
        audit.output(new Found(7, 2, 1, ""));
        audit.conclude(id -> id == 6);

        assertThat(audit.clean()).isFalse();
        assertThat(audit.culprits(Check.OUT_OF_KEY_ORDER)).containsExactly("0 (key 0, after 1)");
        assertThat(audit.culprits(Check.REPEATED)).containsExactly("1");
        assertThat(audit.culprits(Check.LOST)).containsExactly("2");
        assertThat(audit.culprits(Check.HEALTHY_DEAD_LETTER)).containsExactly("3 (unlucky)");
        assertThat(audit.culprits(Check.LEFT_BEHIND)).containsExactly("4 (on payments)");
        assertThat(audit.culprits(Check.WRONG_ATTEMPT_COUNT)).containsExactly("5 (HEALTHY, attempt 2)");
        assertThat(audit.culprits(Check.OVERLAPPED)).containsExactly("6 (key 0)");
        assertThat(audit.culprits(Check.OUTPUT_OF_FAILED_ATTEMPT)).containsExactly("7 (attempt 1)");
    }
}
