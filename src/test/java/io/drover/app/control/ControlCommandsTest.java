package io.drover.app.control;

import static io.drover.app.control.Service.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.drover.DeadLetterException;
import io.drover.app.Drover;
import io.drover.app.remote.Operator;
import io.drover.support.ChildJvm;
import io.drover.support.TestBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.plugin.StatisticsBrokerPlugin;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControlCommandsTest {
    private final TestBroker broker =
            new TestBroker(it -> it.setPlugins(new BrokerPlugin[] {new StatisticsBrokerPlugin()}));
    private final CountDownLatch release = new CountDownLatch(1);
    private final List<String> badIds = new CopyOnWriteArrayList<>();
    private volatile boolean mended;
    private Service service;
    private Operator operator;

    @BeforeEach
    void start(@TempDir Path home) throws Exception {
        service = new Service(home, broker.url(), routes -> {
            routes.from(
                            "competing:activemq:queue:orders?concurrentConsumers=2&retryDelays=1h&deadLetterQueue=failed.orders")
                    .routeId("pricing")
                    .process(this::handle)
                    .to("activemq:queue:priced");
            routes.from("dispatcher:activemq:queue:payments?performers=3&key=RAW(${body})")
                    .routeId("caf\u00e9 & bar")
                    .process(this::handle);
        });
        operator = service.operator;
    }

    private void handle(Exchange exchange) throws InterruptedException {
        String body = exchange.getIn().getBody(String.class);
        if (body.equals("slow")) {
            release.await();
        } else if (body.equals("flaky")) {
            throw new IllegalStateException("not now");
        } else if (body.equals("bad")) {
            badIds.add(exchange.getIn().getHeader("DroverMessageId") + " "
                    + exchange.getIn().getHeader("DroverAttempt"));
            if (!mended) {
                throw new DeadLetterException("no price");
            }
        }
    }

    @AfterEach
    void stop() throws Exception {
        release.countDown();
        service.close();
        broker.close();
    }

    @Test
    void statusShowsCountsDepthsBusyConsumersHotKeysAndRefusedFiles() throws Exception {
        broker.send("orders", "a", "b", "bad", "flaky");
        broker.awaitDepth("orders", 0);
        broker.send("orders", "slow");
        broker.send("payments", "slow", "slow", "slow");
        service.problems.add("routes/x.camel.yaml:3: unknown \033[31moption");

        eventually(() -> {
            JsonNode route = service.route("pricing");
            assertThat(List.of("/depth", "/retryDepth", "/deadDepth", "/totals/completed", "/totals/retries"))
                    .map(field -> route.at(field).asInt())
                    .containsExactly(1, 1, 1, 2, 1);
            assertThat(route.get("consumers"))
                    .anyMatch(consumer -> consumer.get("busyShare").asDouble() > 0.5);
            assertThat(operator.run("status"))
                    .containsPattern("pricing +running +1 +\\S+ +\\S+( \\w+)? +2 +1 +1 +1 +0")
                    .containsPattern("busy +\\d+% +\\d+ +\\d+ m?s +ID:")
                    .containsPattern("slow +3")
                    .contains("pricing: 2 consumers on queue orders", "x.camel.yaml:3: unknown \\u001b[31moption");
        });
    }

    @Test
    void aPausedRouteLeavesItsQueueAloneUntilResumed() throws Exception {
        assertThat(operator.run("pause", "--all")).contains("Paused pricing", "Paused caf\u00e9 & bar");
        eventually(() -> assertThat(broker.consumers("orders")).isZero());
        broker.send("orders", "a", "b");

        eventually(() -> assertThat(operator.run("status", "pricing"))
                .containsPattern("pricing +paused +2 ")
                .contains("Why: "));
        operator.run("resume", "pricing");

        broker.awaitDepth("priced", 2);
        assertThat(service.route("caf\u00e9 & bar").get("state").asText()).isEqualTo("PAUSED");
    }

    @Test
    void scaleChangesTheConsumersAndTheRate() throws Exception {
        assertThat(operator.run("scale", "pricing", "5")).contains("pricing has 5 consumers and no rate limit.");
        eventually(() -> assertThat(broker.consumers("orders")).isEqualTo(5));
        assertThat(operator.run("scale", "pricing", "1", "9", "--max-rate", "2.5"))
                .contains("1 to 9 consumers and at most 2.5 messages a second");
        assertThat(operator.run("scale", "caf\u00e9 & bar", "7")).contains("7 performers");
    }

    @Test
    void deadCommandsFindTheRoutesOwnQueueAndAReplayStartsAfreshUnderTheSameId() throws Exception {
        broker.send("orders", "bad");
        broker.awaitDepth("failed.orders", 1);
        assertThat(operator.run("dead", "list")).contains("failed.orders: 1 dead letter", "no price");

        assertThat(operator.run("dead", "replay", "orders")).startsWith("Replayed 1 ");
        eventually(() -> assertThat(
                        service.route("pricing").at("/totals/deadLetters").asInt())
                .isEqualTo(2));
        mended = true;
        operator.run("dead", "replay", "pricing");

        broker.awaitDepth("priced", 1);
        assertThat(badIds).hasSize(3).containsOnly(badIds.get(0));
    }

    @Test
    void watchPrintsAgainAndOutlivesTheInstance() {
        try (ChildJvm watch = ChildJvm.start(Drover.class, operator.arguments("status", "--watch", "--json"))) {
            watch.awaitLine("\"RUNNING\"");
            operator.run("pause", "pricing");
            watch.awaitLine("\"PAUSED\"");
            service.server.close();
            watch.awaitLine("no instance is running");
        }
    }

    @Test
    void mistakesGetOneClearLine(@TempDir Path elsewhere) throws Exception {
        assertThat(operator.refused(1, "pause", "pricng")).contains("\"pricng\"", "pricing");
        assertThat(operator.refused(1, "status", "pricng")).contains("\"pricng\"", "pricing");
        assertThat(operator.refused(2, "resume")).contains("--all");
        assertThat(operator.refused(2, "scale", "pricing", "0")).contains("drover pause");
        assertThat(operator.refused(2, "scale", "pricing", "--max-rate", "NaN")).contains("0 or more");
        assertThat(operator.refused(2, "status", "--url", "localhost:1")).contains("must look like");

        Operator stranger = Operator.of(elsewhere, "drover.http.token=not-the-right-token");
        assertThat(stranger.refused(1, "status")).contains("no instance is running");
        assertThat(stranger.run("status", "--url", service.server.url())).contains("pricing");
        assertThat(stranger.refused(1, "pause", "pricing", "--url", service.server.url()))
                .contains("token");

        Files.createDirectories(elsewhere.resolve("data"));
        Files.write(
                elsewhere.resolve("data/console-8470.address"), List.of(service.server.url(), "one that was killed"));
        assertThat(stranger.refused(1, "status")).contains("no instance is running");
    }
}
