package io.drover.app.control;

import static io.drover.app.control.Service.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.drover.app.Brokers;
import io.drover.app.Drover;
import io.drover.app.Key;
import io.drover.app.Settings;
import io.drover.app.remote.Instance;
import io.drover.app.remote.Operator;
import io.drover.support.ChildJvm;
import io.drover.support.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the operator's pages on a broker that demands TLS, a certificate, a password and the listed rights. */
class OperatorManualTest {
    private static final String OPERATIONS = "docs/operations.md";

    @TempDir
    private static Path home;

    private static SecuredBroker secured;
    private static String settings;

    @BeforeAll
    static void start() throws Exception {
        Files.createDirectories(home.resolve("config"));
        Files.copy(
                Path.of("routes/orders.camel.yaml"),
                Files.createDirectories(home.resolve("routes")).resolve("orders.camel.yaml"));
        Files.writeString(home.resolve("routes/flaky.camel.yaml"), """
                - route:
                    id: flaky
                    from:
                      uri: competing:activemq:queue:flaky?retryDelays=10ms
                      steps:
                        - throwException: { exceptionType: java.lang.IllegalStateException, message: not now }
                """);
        String rights = Files.readString(Path.of(OPERATIONS));
        secured = new SecuredBroker(home, rights + rights.replace("orders", "flaky"));
        Files.writeString(
                home.resolve("broker.pem"),
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(secured.certificate())
                        + "\n-----END CERTIFICATE-----\n");
        String keytool = commands(OPERATIONS)
                .filter(line -> line.startsWith("keytool"))
                .findFirst()
                .orElseThrow();
        SecuredBroker.keytool(home, keytool.substring("keytool ".length()));
        settings = String.join(
                "\n",
                block(OPERATIONS, "properties")
                        .findFirst()
                        .orElseThrow()
                        .replace("mq.example.com:61617", "127.0.0.1:" + secured.port()),
                "drover.broker.password=" + SecuredBroker.SECRET,
                "drover.broker.trust-store-password=" + SecuredBroker.SECRET,
                "drover.broker.key-store-password=" + SecuredBroker.SECRET,
                "drover.http.port=0");
    }

    @AfterAll
    static void stop() throws Exception {
        secured.broker().close();
    }

    @Test
    void everyCommandOfTheManualWorksWithOnlyTheListedRights() throws Exception {
        Operator operator = Operator.of(home, settings);
        TestBroker broker = secured.broker();
        try (ChildJvm run = ChildJvm.start(Drover.class, operator.arguments("run"))) {
            run.awaitLine("Running ");
            send(operator, "flaky", "fails twice");
            for (String line :
                    commands(OPERATIONS).filter(line -> line.startsWith("echo")).toList()) {
                send(operator, "orders", line.split("'", -1)[1]);
            }
            broker.awaitDepth("orders.priced", 1);
            broker.awaitDepth("DLQ.flaky", 1);

            List<String> typed = Stream.of(OPERATIONS, "docs/monitoring.md", "docs/dead-letters.md")
                    .flatMap(OperatorManualTest::commands)
                    .filter(line -> line.startsWith("drover "))
                    .toList();
            assertThat(typed).hasSizeGreaterThan(15);
            for (String line : typed) {
                eventually(() -> assertThat(List.of(broker.depth("orders"), broker.depth("DLQ.orders")))
                        .containsExactly(0L, 1L));
                assertThat(operator.run(line.replaceAll("^drover | > .*", "").split(" ")))
                        .as(line)
                        .isNotBlank();
            }
            assertThat(operator.json("status", "orders", "--json")
                            .at("/routes/0/deadDepth")
                            .asLong())
                    .isOne();

            String console = Instance.require(operator.settings(), null).url();
            JsonNode deployment = new YAMLMapper()
                    .readTree(block(OPERATIONS, "yaml").findFirst().orElseThrow());
            assertThat(deployment.findValuesAsText("path"))
                    .hasSize(3)
                    .allSatisfy(path -> assertThat(
                                    URI.create(console + path).toURL().openStream())
                            .hasContent("{\"status\":\"UP\",\"down\":{}}"));
            assertThat(run.terminate()).isEqualTo(143);
            assertThat(run.output()).doesNotContain(SecuredBroker.SECRET, "not authorized");
        }
    }

    @Test
    void aFailoverUrlUsesTheSameStores() throws Exception {
        Operator operator =
                Operator.of(home, settings, "drover.broker.url=failover:(ssl://127.0.0.1:" + secured.port() + ")");
        assertThat(operator.run("dead", "replay", "orders", "--id", "none")).startsWith("Replayed 0");
    }

    @Test
    void aWrongPasswordAnUntrustedBrokerAndAWrongHostNameEachGetOneLine() throws Exception {
        assertThat(Operator.of(home, settings, "drover.broker.password=wrong").refused(1, "dead", "list"))
                .contains("refused the user name or password");
        assertThat(Operator.of(home, settings, "drover.broker.trust-store=").refused(1, "dead", "list"))
                .contains("drover.broker.trust-store");
        assertThat(Operator.of(home, settings, "drover.broker.url=ssl://localhost:" + secured.port())
                        .refused(1, "dead", "list"))
                .contains("host name");
    }

    @Test
    void anUntrustedBrokerShowsAsSuchWhicheverThreadShakesHands() throws Exception {
        Settings untrusting =
                Operator.of(home, settings, "drover.broker.trust-store=").settings();
        for (int attempt = 0; attempt < 200; attempt++) {
            assertThatThrownBy(() -> Brokers.connect(untrusting))
                    .hasStackTraceContaining(SSLHandshakeException.class.getName());
        }
    }

    @Test
    void everyVariableInTheManualIsASetting() throws IOException {
        List<String> known = Stream.of(Key.values()).map(Key::variable).toList();
        assertThat(Pattern.compile("DROVER_\\w+")
                        .matcher(Files.readString(Path.of(OPERATIONS)))
                        .results())
                .isNotEmpty()
                .allSatisfy(found -> assertThat(known).contains(found.group()));
    }

    private static void send(Operator operator, String queue, String body) throws IOException {
        operator.run(
                "send",
                queue,
                Files.writeString(home.resolve("message.txt"), body + "\n").toString());
    }

    private static Stream<String> commands(String page) {
        return block(page, "sh").flatMap(String::lines);
    }

    private static Stream<String> block(String page, String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(contentOf(Path.of(page).toFile(), UTF_8))
                .results()
                .map(found -> found.group(1));
    }
}
