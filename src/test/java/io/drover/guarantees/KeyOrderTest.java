package io.drover.guarantees;

import io.drover.guarantees.Network.Url;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which ActiveMQ hands messages on out of order when their subscriber changes. */
class KeyOrderTest {
    @Test
    void orderSurvivesABrokerThatIsSlowToRollBackALostTransaction() throws Exception {
        try (Scenario scenario = Scenario.of(Vendor.CLASSIC, Subject.DISPATCHER, Url.TCP)) {
            ((ClassicBroker) scenario.localBroker()).lagRollbacks(500);
            scenario.workload.evenKeys(10);
            scenario.startService();
            scenario.endure(Size.of(1, 8), 600, Fault.CUT_BEFORE_COMMIT);
            scenario.verify();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4_000, 20})
    void orderSurvivesLosingASubscriberThatHasTakenOnlyPartOfWhatWasReturned(int firstWindow) throws Exception {
        try (Scenario scenario = Scenario.of(Vendor.CLASSIC, Subject.DISPATCHER, Url.TCP)) {
            scenario.options("&window=" + firstWindow);
            stopInMidWork(scenario);
            scenario.options("&window=20");
            Service service = scenario.startService();
            for (int round = 0; round < Size.of(3, 9); round++) {
                int runs = scenario.board.runs();
                scenario.send(50);
                scenario.await("it is at work again", () -> scenario.board.runs() > runs + 20);
                if (round % 3 == 2) {
                    scenario.network().cut();
                } else {
                    service.restartRoute();
                }
            }
            scenario.verify();
        }
    }

    @Test
    void messagesStoredBeforeABrokerRestartStayAheadOfLaterOnes() throws Exception {
        try (Scenario scenario = Scenario.withKillableBroker(Vendor.CLASSIC, Subject.DISPATCHER, Url.TCP)) {
            scenario.workload.evenKeys(10);
            scenario.send(200);
            scenario.crashBroker();
            scenario.send(200);
            scenario.startService();
            scenario.verify();
        }
    }

    @Test
    void competingConsumersKeepGroupOrderThroughRetriesAndACleanStop() throws Exception {
        try (Scenario scenario = Scenario.of(Vendor.CLASSIC, Subject.COMPETING_IN_GROUPS, Url.TCP)) {
            stopInMidWork(scenario);
            scenario.startService();
            scenario.verify();
        }
    }

    private static void stopInMidWork(Scenario scenario) throws Exception {
        scenario.workload.evenKeys(10);
        scenario.send(1_500);
        scenario.startService();
        scenario.await("it is at work", () -> scenario.board.started() > 100);
        scenario.stopOldestWorker();
    }
}
