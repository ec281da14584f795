package io.drover.app.control;

import static io.drover.app.control.Service.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.DeadLetterException;
import io.drover.app.Key;
import io.drover.app.UserError;
import io.drover.support.FaultProxy;
import io.drover.support.TestBroker;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.plugin.StatisticsBrokerPlugin;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ControlServerTest {
    private final TestBroker broker =
            new TestBroker(it -> it.setPlugins(new BrokerPlugin[] {new StatisticsBrokerPlugin()}));

    @TempDir
    private Path home;

    private static void orders(RouteBuilder routes) {
        routes.from("competing:activemq:queue:orders")
                .routeId("orders")
                .filter(routes.body().contains("secret"))
                .throwException(new DeadLetterException("refused"));
    }

    @AfterEach
    void stop() throws Exception {
        broker.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "failover:(%s)?maxReconnectDelay=100"})
    void readinessFallsWithTheBrokerAndLivenessDoesNot(String url) throws Exception {
        try (FaultProxy proxy = FaultProxy.to(broker.url());
                Service service = new Service(home, url.formatted(proxy.url()), ControlServerTest::orders)) {
            eventually(() ->
                    assertThat(service.request("GET /health/ready").status()).isEqualTo(200));

            proxy.refuse();
            eventually(() ->
                    assertThat(service.request("GET /health/ready").body()).contains("DOWN", "drover:orders"));
            assertThat(service.request("GET /health/ready").status()).isEqualTo(503);
            assertThat(service.request("GET /health/live").status()).isEqualTo(200);
            eventually(() -> assertThat(service.operator.run("status")).containsPattern("orders +connecting +unknown"));

            proxy.thaw();
            eventually(() ->
                    assertThat(service.request("GET /health/ready").status()).isEqualTo(200));
            eventually(() -> assertThat(service.operator.run("status")).containsPattern("orders +running +0 "));
        }
    }

    @Test
    void metricsCountMessagesAndDepthsUnderTheNamesThatTheManualGives() throws Exception {
        try (Service service = new Service(home, broker.url(), ControlServerTest::orders)) {
            broker.send("orders", "a", "b", "secret");

            eventually(() -> assertThat(service.request("GET /metrics").body())
                    .containsPattern("drover_completed_total\\{.*route=\"orders\"} 2.0")
                    .containsPattern("drover_queue_depth\\{.*kind=\"dead\",route=\"orders\"} 1.0")
                    .containsPattern("drover_state\\{.*state=\"running\"} 1.0"));
            String manual = Files.readString(Path.of("docs/monitoring.md"));
            assertThat(service.request("GET /metrics").body().lines().filter(line -> line.startsWith("drover_")))
                    .allSatisfy(line -> assertThat(manual).contains(line.replaceAll("[{ ].*", "")));
        }
    }

    @Test
    void withoutTheStatisticsPluginDepthIsUnknownAndNotZero() throws Exception {
        try (TestBroker plain = new TestBroker();
                Service service = new Service(home, plain.url(), ControlServerTest::orders)) {
            eventually(() ->
                    assertThat(service.request("GET /health/ready").status()).isEqualTo(200));

            assertThat(service.operator.run("status")).containsPattern("orders +running +unknown");
            assertThat(service.request("GET /metrics").body()).doesNotContain("drover_queue_depth{");
            assertThat(service.request("GET /api/dead?route=orders").body()).isEqualTo("{\"groups\":null}");
        }
    }

    @Test
    void changesAndBodiesNeedTheToken() throws Exception {
        try (Service service = new Service(home, broker.url(), ControlServerTest::orders)) {
            broker.send("orders", "secret");
            broker.awaitDepth("DLQ.orders", 1);
            String query = "?route=orders&min=2&max=2&limit=1&cause=io.drover.DeadLetterException:+refused";

            for (String call : List.of("pause", "resume", "scale", "dead/causes", "dead/letters", "dead/replay")) {
                assertThat(service.request("POST /api/" + call + query).status())
                        .isEqualTo(401);
                assertThat(service.request("POST /api/" + call + query, "Authorization: Bearer wrong")
                                .status())
                        .isEqualTo(401);
                assertThat(service.request("GET /api/" + call + query).status()).isEqualTo(404);
            }
            assertThat(service.request("GET /api/dead" + query).body())
                    .contains("refused")
                    .doesNotContain("secret");
            String token = "Authorization: Bearer " + service.token();
            assertThat(service.request("POST /api/dead/letters" + query, token).body())
                    .contains("secret");
            assertThat(service.request("POST /api/scale?route=orders&min=x", token)
                            .status())
                    .isEqualTo(400);
            assertThat(service.request("POST /api/scale?route=orders&min=3&max=2", token)
                            .status())
                    .isEqualTo(400);
            assertThat(service.route("orders").get("maxConsumers").asInt()).isOne();
        }
    }

    @Test
    void foreignHostsAndOriginsAreRefusedEvenWithTheToken() throws Exception {
        try (Service service = new Service(
                home,
                broker.url(),
                ControlServerTest::orders,
                "drover.http.allowed-hosts=Ops.example, b.example:443")) {
            String token = "Authorization: Bearer " + service.token();
            assertThat(service.server.url()).startsWith("http://127.0.0.1:");

            for (String header : List.of(
                    "Host: other.example",
                    "Host: localhost.other.example",
                    "Host: 192.0.2.1",
                    "Host: ",
                    "Origin: http://other.example",
                    "Origin: null",
                    "Origin: http://127.0.0.1:1")) {
                assertThat(service.request("GET /api/status", header).status())
                        .as(header)
                        .isEqualTo(403);
                assertThat(service.request("POST /api/pause?route=orders", header, token)
                                .status())
                        .isEqualTo(403);
            }
            for (String host : List.of("localhost:9", "[::1]:9", "ops.example", "B.example")) {
                assertThat(service.request("GET /", "Host: " + host, "Origin: https://" + host)
                                .status())
                        .isEqualTo(200);
            }
            assertThat(service.request("GET /").head()).contains("default-src 'self'");
            assertThat(service.request("GET /Api.class").status()).isEqualTo(404);
            assertThat(service.request("DELETE /").status()).isEqualTo(405);
            assertThat(service.request("GET /api/status?" + "x".repeat(9_000)).status())
                    .isEqualTo(414);
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void theTokenIsPrivateAndLastsThroughARestartAndAnEditor() throws Exception {
        Path file = home.resolve("data/console.token");
        String token;
        try (Service service = new Service(home, broker.url(), ControlServerTest::orders)) {
            token = service.token();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
        }
        Files.writeString(file, "\uFEFF" + token + " \r\n\r\n");
        try (Service service = new Service(home, broker.url(), ControlServerTest::orders)) {
            assertThat(service.request("POST /api/unlock", "Authorization: Bearer " + token)
                            .status())
                    .isEqualTo(200);
        }
        Files.writeString(file, "");
        assertThatThrownBy(() -> new Service(home, broker.url(), ControlServerTest::orders))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("console.token must hold one token");
    }

    @Test
    void aBusyPortNamesTheSetting() throws Exception {
        try (Service service = new Service(home, broker.url(), ControlServerTest::orders)) {
            var settings = service.operator
                    .settings()
                    .with(Key.HTTP_PORT, "" + URI.create(service.server.url()).getPort());

            assertThatThrownBy(() -> ControlServer.start(new DefaultCamelContext(), settings, List::of))
                    .isInstanceOf(UserError.class)
                    .hasMessageContaining("drover.http.port");
        }
    }
}
