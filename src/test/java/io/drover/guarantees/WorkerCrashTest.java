package io.drover.guarantees;

import static io.drover.guarantees.Workload.Kind.HEALTHY;
import static io.drover.guarantees.Workload.Kind.KILLER;
import static io.drover.guarantees.Workload.Kind.SLOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.guarantees.Network.Url;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerCrashTest {
    private static final int THE_KILLER = 2;

    @ParameterizedTest
    @CsvSource({"CLASSIC, COMPETING", "CLASSIC, DISPATCHER", "ARTEMIS, COMPETING"})
    void killsUnderLoadBreakNoGuarantee(Vendor vendor, Subject subject) throws Exception {
        try (Scenario scenario = Scenario.of(vendor, subject, Url.TCP)) {
            scenario.startProcess();
            scenario.endure(Size.of(2, 10), 600, Fault.KILL_WORKER);
            scenario.verify();
        }
    }

    @ParameterizedTest
    @CsvSource({"CLASSIC, COMPETING", "CLASSIC, DISPATCHER", "ARTEMIS, COMPETING"})
    void aMessageThatKillsTheJvmIsDeadLetteredAloneWithinEightRestarts(Vendor vendor, Subject subject)
            throws Exception {
        try (Scenario scenario = Scenario.of(vendor, subject, Url.TCP)) {
            outliveKiller(scenario);
        }
    }

    @ParameterizedTest
    @CsvSource({"COMPETING", "DISPATCHER"})
    void aMessageThatKillsTheEmbeddedBrokerTooIsDeadLetteredAlone(Subject subject) throws Exception {
        try (Scenario scenario = Scenario.withBrokerInWorker(subject)) {
            outliveKiller(scenario);
        }
    }

    @Test
    void aHotStandbyTakesOverInKeyOrder() throws Exception {
        try (Scenario scenario = Scenario.of(Vendor.CLASSIC, Subject.DISPATCHER, Url.FAILOVER)) {
            scenario.workload.evenKeys(20);
            scenario.startProcess().ready();
            WorkerProcess standby = scenario.startProcess();
            for (int round = 0; round < Size.of(2, 10); round++) {
                standby.ready();
                // The active worker is cut off between its acknowledgements and its commit, with a window of messages
                // that are partly finished, so the broker has to merge both kinds back into the queue.
                scenario.endure(1, 800, round % 2 == 0 ? Fault.KILL_WORKER_BEFORE_COMMIT : Fault.KILL_WORKER);
                standby = scenario.newestProcess();
            }

            assertThat(scenario.verify().workers()).hasSizeGreaterThan(1);
        }
    }

    @Test
    void twoLiveProcessesShareFiveThousandKeysThroughHashedGroups() throws Exception {
        try (Scenario scenario = Scenario.of(Vendor.CLASSIC, Subject.GROUPS_RECIPE, Url.TCP)) {
            scenario.workload.evenKeys(5_000);
            scenario.workload.failing(0, 0);
            WorkerProcess first = scenario.startProcess();
            scenario.startProcess().ready();
            first.ready();
            scenario.send(Size.of(10_000, 50_000));
            scenario.await("half is done", () -> scenario.board.started() > scenario.workload.size() / 2);
            assertThat(List.of(scenario.board.runsBy(1), scenario.board.runsBy(2)))
                    .doesNotContain(0);
            scenario.killOldestWorker();

            assertThat(scenario.verify().workers()).containsExactly(1, 2);
        }
    }

    private static void outliveKiller(Scenario scenario) throws Exception {
        WorkerProcess worker = scenario.startProcess();
        scenario.network().freeze();
        scenario.sendEach(SLOW, HEALTHY, KILLER, SLOW, SLOW);
        scenario.send(200);
        scenario.network().thaw();
        int restarts = 0;
        while (dies(scenario, worker)) {
            assertThat(worker.jvm.awaitExit()).as(worker.describe()).isEqualTo(Worker.HALTED);
            assertThat(++restarts).as("restarts; %s", scenario).isLessThanOrEqualTo(8);
            scenario.killOldestWorker();
            worker = scenario.startProcess();
        }

        assertThat(scenario.verify().causeOfDeath(THE_KILLER)).containsAnyOf("JVM", "process");
        System.out.println("The killer was dead-lettered after " + restarts + " restarts");
    }

    private static boolean dies(Scenario scenario, WorkerProcess worker) {
        scenario.await("the worker dies or gives up on the killer", () -> {
            Thread.sleep(50);
            return !worker.jvm.isAlive() || scenario.isDead(THE_KILLER);
        });
        return !worker.jvm.isAlive();
    }
}
