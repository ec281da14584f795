package io.drover.guarantees;

import io.drover.guarantees.Audit.Check;
import io.drover.guarantees.Network.Url;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokerFaultsTest {
    @ParameterizedTest
    @CsvSource({
        "CLASSIC, COMPETING, TCP",
        "CLASSIC, COMPETING, FAILOVER",
        "CLASSIC, DISPATCHER, TCP",
        "CLASSIC, DISPATCHER, FAILOVER",
        "ARTEMIS, COMPETING, TCP"
    })
    void aKilledBrokerIsSucceededWithoutLossOrRepeats(Vendor vendor, Subject subject, Url url) throws Exception {
        try (Scenario scenario = Scenario.withKillableBroker(vendor, subject, url)) {
            scenario.startService();
            scenario.endure(Size.of(1, 5), 500, Fault.KILL_BROKER);
            scenario.verify();
        }
    }

    @ParameterizedTest
    @CsvSource({"CLASSIC, COMPETING", "CLASSIC, DISPATCHER", "ARTEMIS, COMPETING"})
    void aFullBrokerAndRefusedSendsOnlyDelayWork(Vendor vendor, Subject subject) throws Exception {
        try (Scenario scenario = Scenario.of(vendor, subject, Url.TCP)) {
            scenario.startService();
            scenario.endure(Size.of(1, 3), 200, Fault.FULL_BROKER, Fault.REFUSED_DEAD_LETTER);
            if (!subject.keepsKeyOrder) {
                scenario.endure(Size.of(1, 3), 200, Fault.REFUSED_RETRY_COPY);
            }
            scenario.verify();
        }
    }

    @ParameterizedTest
    @CsvSource({"CLASSIC, COMPETING", "CLASSIC, DISPATCHER", "ARTEMIS, COMPETING"})
    void aRefusedOutputIsAFailedAttemptAndIsRetried(Vendor vendor, Subject subject) throws Exception {
        try (Scenario scenario = Scenario.of(vendor, subject, Url.TCP)) {
            // The retries must outlast the refusal, as they must any failure that is too brief to trip the breaker.
            scenario.retryDelays("1s,20s");
            scenario.workload.failing(0, 0);
            scenario.tolerate(Check.WRONG_ATTEMPT_COUNT);
            scenario.startService();
            scenario.endure(1, 200, Fault.REFUSED_OUTPUT);
            scenario.verify();
        }
    }
}
