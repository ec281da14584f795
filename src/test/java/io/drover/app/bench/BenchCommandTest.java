package io.drover.app.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.drover.app.Drover;
import io.drover.support.TestBroker;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class BenchCommandTest {
    private static final TestBroker BROKER = new TestBroker();

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @BeforeAll
    static void giveTheBrokerAQueueOfItsOwn() throws Exception {
        BROKER.send("orders", "an order");
    }

    @AfterEach
    void theBrokerIsLeftAsItWas() throws Exception {
        assertThat(BROKER.service().getBroker().getDestinations())
                .filteredOn(ActiveMQDestination::isQueue)
                .extracting(ActiveMQDestination::getPhysicalName)
                .containsExactly("orders");
        assertThat(BROKER.bodies("orders")).containsExactly("an order");
    }

    @AfterAll
    static void stopBroker() throws Exception {
        BROKER.close();
    }

    @Test
    void comparesEveryContenderFromJavaAndFromYaml() throws Exception {
        JsonNode fast = measure("fast --messages 200 --dsl java,yaml");
        JsonNode entries = fast.get("entries");
        assertThat(entries.fieldNames())
                .toIterable()
                .containsExactly(
                        "competing", "competing (YAML)", "dispatcher", "dispatcher (YAML)", "stock", "tuned", "limit");
        assertThat(entries).allSatisfy(entry -> {
            assertThat(entry.get("perSecond").asDouble()).isPositive();
            assertThat(entry.get("commits").asInt()).isPositive();
            assertThat(entry.get("shares")
                            .valueStream()
                            .mapToDouble(JsonNode::asDouble)
                            .sum())
                    .isCloseTo(1, within(1e-9));
        });
        assertThat(entries.at("/tuned/commits").asInt())
                .isEqualTo(entries.at("/tuned/messages").asInt());
        assertThat(fast.get("goals")).hasSize(4);
        assertThat(err.toString()).contains("msg/s", "/ tuned", "rollbacks", "consumer's share", "(goal: at least");
    }

    @Test
    void tunedStockHasAConnectionForEachConsumerAndTheChosenPrefetch() throws Exception {
        try (Rig rig = new Rig(new Address(BROKER.url(), Map.of()));
                Rig.Lease lease = rig.lease()) {
            Setup tuned = Setup.of(Contender.TUNED).withPrefetch(7);
            try (Consumers consumers = new Consumers(rig, new Job(rig.broker(), lease.queues(), Catalog.FAST, tuned))) {
                consumers.startAt(new LocalSite());
                consumers.awaitSubscribed();
                assertThat(BROKER.service()
                                .getDestination(new ActiveMQQueue(lease.queues().input()))
                                .getConsumers())
                        .hasSize(8)
                        .allMatch(consumer -> consumer.getPrefetchSize() == 7)
                        .extracting(consumer -> consumer.getContext().getConnectionId())
                        .doesNotHaveDuplicates();
            }
        }
    }

    @Test
    void countsARollbackForEachOfStocksFailuresAndNoneForDrovers() throws Exception {
        JsonNode entries =
                measure("failing --messages 200 --contenders competing,tuned").get("entries");
        assertThat(entries.at("/tuned/rollbacks").asInt()).isEqualTo(2);
        assertThat(entries.at("/competing/rollbacks").asInt(-1)).isZero();
    }

    @Test
    void noContenderPassesTheCalculatedLimit() throws Exception {
        JsonNode entries =
                measure("keyed --messages 200 --contenders dispatcher,tuned").get("entries");
        assertThat(entries.at("/limit/perSecond").asDouble())
                .isGreaterThan(entries.at("/dispatcher/perSecond").asDouble())
                .isGreaterThan(entries.at("/tuned/perSecond").asDouble())
                // 98% at 3 ms and 2% at 100 ms, on 32 threads.
                .isLessThanOrEqualTo(32 / 0.00494);
    }

    @Test
    void aRouteWithoutOutputsIsTimedByItsAcknowledgements() throws Exception {
        assertThat(measure("outputs-0 --messages 100 --contenders competing,dispatcher,limit")
                        .get("entries"))
                .hasSize(5)
                .allMatch(entry -> entry.get("perSecond").asDouble() > 1);
    }

    @Test
    void aDistantBrokerCostsARoundTripForEachCommit() throws Exception {
        JsonNode tuned = measure("remote --messages 800 --contenders tuned").at("/entries/tuned");
        assertThat(tuned.get("perSecond").asDouble()).isBetween(1.0, 8 / 0.004);
    }

    @Test
    void sweepsAsTableJsonAndChart(@TempDir Path folder) throws Exception {
        Path chart = folder.resolve("sweep.svg");
        JsonNode two = measure("--sweep --handler-time 10 --consumers 2,1 --messages 20", "--svg", chart.toString())
                .at("/entries/2 consumers");
        assertThat(two.get("perSecond").asDouble()).isBetween(1.0, 200.0);
        assertThat(two.get("p50Millis").asDouble())
                .isBetween(10.0, two.get("p99Millis").asDouble());
        assertThat(chart).content().startsWith("<svg").contains("10 ms");
        assertThat(err.toString()).contains("knee");
    }

    @Test
    void runsWorkerProcessesOnABrokerOfItsOwnAndEndsThemAll() {
        List<ProcessHandle> before = ProcessHandle.current().children().toList();
        assertThat(bench("late", "--messages", "160")).as(err.toString()).isZero();
        assertThat(out.toString()).contains("in a child JVM", "of fair share");
        assertThat(ProcessHandle.current().children()).isSubsetOf(before);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "fats | there is no workload \"fats\"",
                "--contenders fastest | --contenders",
                "keyed --contenders competing | none of those contenders",
                "--rounds 0 | --rounds is 0, but must be from 1 to 100",
                "--messages -5 | --messages is -5",
                "--scale NaN | --scale is NaN",
                "--scale 2 --messages 5 | not both",
                "--svg chart.svg | --svg needs --sweep",
                "--consumers 4 | need --sweep",
                "--sweep fast | --sweep takes no workload",
                "--sweep --consumers 0 | --consumers is 0"
            })
    void wrongUsageGetsOneLine(String arguments, String complaint) {
        assertThat(bench(arguments.split(" "))).isEqualTo(2);
        assertThat(err.toString()).contains(complaint).hasLineCount(1);
    }

    @Test
    void thePerformancePageListsEveryWorkloadAndOnlyCommandsThatParse() throws Exception {
        String page = Files.readString(Path.of("docs/performance.md"));
        assertThat(bench("--list")).isZero();
        out.toString().lines().skip(1).forEach(row -> assertThat(page).contains("`" + row.split(" ", 2)[0] + "`"));
        String[] examples = new CommandLine(new BenchCommand())
                .getCommandSpec()
                .usageMessage()
                .footer();
        assertThat(Stream.concat(page.lines(), Stream.of(examples))
                        .filter(line -> line.matches(" *(\\S*/)?drover bench\\b.*"))
                        .map(line ->
                                line.replaceFirst(".*drover bench", "--list").replaceFirst(" +[#>].*", "")))
                .hasSizeGreaterThan(examples.length)
                .allSatisfy(line -> assertThat(bench(line.split(" +"))).isZero());
    }

    /** Runs one round on the test's broker and returns the workload's JSON. */
    private JsonNode measure(String arguments, String... more) throws Exception {
        String all = arguments + " --rounds 1 --prefetch 10 --json --broker " + BROKER.url();
        assertThat(bench(Stream.concat(Stream.of(all.split(" ")), Stream.of(more))
                        .toArray(String[]::new)))
                .as(err.toString())
                .isZero();
        return new ObjectMapper().readTree(out.toString()).at("/workloads/0");
    }

    private int bench(String... arguments) {
        return Drover.execute(
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.concat(Stream.of("bench"), Stream.of(arguments)).toArray(String[]::new));
    }
}
