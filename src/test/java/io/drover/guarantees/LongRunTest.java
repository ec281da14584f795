package io.drover.guarantees;

import io.drover.guarantees.Network.Url;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Half of the messages and faults for each component, with broker and worker in JVMs of their own. */
@EnabledIfSystemProperty(named = "long", matches = "true")
@Timeout(value = 2, unit = TimeUnit.HOURS)
class LongRunTest {
    private static final int MESSAGES = Integer.getInteger("messages", 1_000_000);
    private static final int ROUNDS = Integer.getInteger("rounds", 5);
    private static final Fault[] ROUND = {
        Fault.KILL_WORKER,
        Fault.KILL_WORKER_BEFORE_COMMIT,
        Fault.KILL_BROKER,
        Fault.CUT,
        Fault.CUT_BEFORE_COMMIT,
        Fault.CUT_BETWEEN_COMMIT_AND_ANSWER,
        Fault.CUT_BETWEEN_COMMIT_AND_ANSWER,
        Fault.FREEZE,
        Fault.FREEZE_THEN_CUT,
        Fault.OUTAGE
    };

    @ParameterizedTest
    @CsvSource({"COMPETING, TCP", "DISPATCHER, FAILOVER"})
    void aMillionMessagesGoThroughAHundredFaults(Subject subject, Url url) throws Exception {
        try (Scenario scenario = Scenario.withKillableBroker(Vendor.CLASSIC, subject, url)) {
            scenario.workload.evenKeys(1_000);
            scenario.workload.failing(0.005, 0.001);
            scenario.workMillis(0);
            scenario.startProcess();
            scenario.endure(ROUNDS, MESSAGES / 2 / (ROUNDS * ROUND.length), ROUND);
            scenario.verify();
        }
    }
}
