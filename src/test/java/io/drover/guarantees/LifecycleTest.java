package io.drover.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.drover.RouteStatus.State;
import io.drover.guarantees.Network.Url;
import io.drover.guarantees.Workload.Kind;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

class LifecycleTest {
    @ParameterizedTest
    @CsvSource({"CLASSIC, COMPETING, TCP", "CLASSIC, DISPATCHER, FAILOVER", "ARTEMIS, COMPETING, TCP"})
    void aRouteThatStartsBeforeItsBrokerWaitsAndSaysSoOnce(Vendor vendor, Subject subject, Url url) throws Exception {
        Logger logger = (Logger) LoggerFactory.getLogger("io.drover");
        ListAppender<ILoggingEvent> warnings = new ListAppender<>();
        warnings.start();
        logger.setLevel(Level.WARN);
        logger.setAdditive(false);
        logger.addAppender(warnings);
        try (Scenario scenario = Scenario.of(vendor, subject, url)) {
            scenario.workload.failing(0, 0);
            scenario.send(50);
            scenario.network().refuse();
            Service service = scenario.startService();
            scenario.await("it has tried often", () -> scenario.network().attempts() > 8);
            assertThat(service.status().state()).isEqualTo(State.CONNECTING);
            scenario.network().thaw();

            scenario.verify();
            assertThat(warnings.list).hasSize(1);
        } finally {
            logger.detachAppender(warnings);
            logger.setAdditive(true);
            logger.setLevel(null);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "CLASSIC, COMPETING, TCP",
        "CLASSIC, COMPETING, FAILOVER",
        "CLASSIC, DISPATCHER, TCP",
        "CLASSIC, DISPATCHER, FAILOVER",
        "ARTEMIS, COMPETING, TCP"
    })
    void stopKeepsItsDeadlineWhenTheBrokerIsSilent(Vendor vendor, Subject subject, Url url) throws Exception {
        try (Scenario scenario = Scenario.of(vendor, subject, url)) {
            // The usual URL for Artemis has a short callTimeout, which would do the stop's job for it.
            Service service = scenario.startService(
                    vendor == Vendor.ARTEMIS ? vendor.factory(scenario.network().url()) : null);
            service.camel.getShutdownStrategy().setTimeout(1);
            scenario.sendEach(Kind.GATED);
            scenario.send(300);
            scenario.await("it works", () -> scenario.board.runs(0) > 0);
            scenario.network().freeze();
            scenario.board.openGate();

            long start = System.nanoTime();
            scenario.stopOldestWorker();
            // This includes the wait for its threads to end. The clients' own time limits are 15 s and more.
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(5));

            scenario.network().thaw();
            scenario.startService();
            scenario.verify();
        }
    }

    @ParameterizedTest
    @CsvSource({"CLASSIC, COMPETING", "CLASSIC, DISPATCHER", "ARTEMIS, COMPETING"})
    void twoHundredRestartsUnderLoadChargeNothingAndLeaveNothing(Vendor vendor, Subject subject) throws Exception {
        try (Scenario scenario = Scenario.of(vendor, subject, Url.TCP)) {
            Service service = scenario.startService();
            for (int cycle = 0; cycle < 200; cycle++) {
                // Most cycles race the stop against the start; every tenth stops a route that is at work.
                if (cycle % 10 == 0) {
                    int runs = scenario.board.runs();
                    scenario.send(100);
                    scenario.await("it works", () -> scenario.board.runs() > runs);
                }
                service.restartRoute();
            }
            scenario.verify();
        }
    }
}
