package io.drover.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.RouteStatus;
import io.drover.guarantees.Audit.Check;
import io.drover.guarantees.Network.Url;
import io.drover.guarantees.Workload.Kind;
import jakarta.jms.ConnectionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;
import org.springframework.jms.connection.CachingConnectionFactory;

class NetworkFaultsTest {
    @ParameterizedTest
    @CsvSource({
        "CLASSIC, COMPETING, TCP",
        "CLASSIC, COMPETING, FAILOVER",
        "CLASSIC, COMPETING_IN_GROUPS, TCP",
        "CLASSIC, DISPATCHER, TCP",
        "CLASSIC, DISPATCHER, FAILOVER",
        "CLASSIC, DISPATCHER_WITHOUT_KEY, TCP",
        "ARTEMIS, COMPETING, TCP",
        "ARTEMIS, COMPETING, FAILOVER"
    })
    void cutsFreezesAndLostAnswersBreakNoGuarantee(Vendor vendor, Subject subject, Url url) throws Exception {
        try (Scenario scenario = Scenario.of(vendor, subject, url)) {
            if (subject == Subject.COMPETING_IN_GROUPS) {
                // When a connection is lost, the broker moves its groups at once. Only a keyed dispatcher makes up for
                // it.
                scenario.tolerate(Check.OUT_OF_KEY_ORDER);
                scenario.tolerate(Check.OVERLAPPED);
            }
            scenario.startService();
            scenario.endure(Size.of(1, 5), 300, Fault.NETWORK);
            scenario.verify();
        }
    }

    @ParameterizedTest
    @CsvSource({"CLASSIC, COMPETING", "CLASSIC, DISPATCHER", "ARTEMIS, COMPETING"})
    void aMessageThatLosesItsConnectionAgainAndAgainIsNotBlamed(Vendor vendor, Subject subject) throws Exception {
        try (Scenario scenario = Scenario.of(vendor, subject, Url.TCP)) {
            scenario.startService();
            scenario.sendEach(Kind.SLOW);
            // Past ActiveMQ's limit of 7 deliveries, Artemis's of 10, and Drover's own count for a killer.
            int cuts = Size.of(vendor == Vendor.ARTEMIS ? 11 : 8, 15);
            for (int run = 1; run <= cuts; run++) {
                int expected = run;
                scenario.await("run " + run + " starts", () -> scenario.board.runs(0) >= expected);
                scenario.network().cut();
            }
            scenario.verify();
        }
    }

    @ParameterizedTest
    @CsvSource({"COMPETING, true", "COMPETING, false", "DISPATCHER, true", "DISPATCHER, false"})
    void aPooledOrCachingFactoryDoesNotKeepALostConnectionAlive(Subject subject, boolean pooled) throws Exception {
        JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();
        CachingConnectionFactory cache = new CachingConnectionFactory();
        try (Scenario scenario = Scenario.of(Vendor.CLASSIC, subject, Url.TCP)) {
            ConnectionFactory plain = Vendor.CLASSIC.factory(scenario.network().url());
            pool.setConnectionFactory(plain);
            cache.setTargetConnectionFactory(plain);
            scenario.startService(pooled ? pool : cache);
            scenario.endure(1, 300, Fault.CUT_BEFORE_COMMIT, Fault.CUT_BETWEEN_COMMIT_AND_ANSWER);
            scenario.verify();
        } finally {
            pool.stop();
            cache.destroy();
        }
    }

    @ParameterizedTest
    @CsvSource({"COMPETING", "DISPATCHER"})
    void hungWorkTimesOutAndRetriesWhileConnectionsAreCut(Subject subject) throws Exception {
        try (Scenario scenario = Scenario.of(Vendor.CLASSIC, subject, Url.TCP)) {
            scenario.options("&processingTimeout=2s");
            Service service = scenario.startService();
            scenario.sendEach(Kind.HUNG);
            scenario.await("it hangs", () -> scenario.board.runs(0) > 0);
            scenario.network().cut();
            scenario.send(300);
            scenario.await("it times out", () -> service.status().totals().timeouts() > 0);
            scenario.verify();
        }
    }

    @Test
    void whenTwoConsumersGetOneMessageTheLosersWorkIsDiscardedAndCounted() throws Exception {
        try (Scenario scenario = Scenario.of(Vendor.CLASSIC, Subject.COMPETING, Url.TCP)) {
            OptimisticProvider provider = new OptimisticProvider(
                    Vendor.CLASSIC.factory(scenario.network().url()));
            Service service = scenario.startService(provider.factory());
            scenario.send(300);
            scenario.await("all were raced for", () -> scenario.board.started() == 300);
            scenario.await("a loser has failed to commit", () -> provider.lostRaces() > 0);
            int races = provider.lostRaces();
            scenario.await("they are counted", () -> service.status().totals().wasted() >= races);
            RouteStatus.Totals totals = service.status().totals();

            assertThat(totals.rollbacks()).isPositive();
            scenario.verify();
        }
    }
}
