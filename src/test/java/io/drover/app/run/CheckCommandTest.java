package io.drover.app.run;

import static io.drover.app.run.TestHome.bean;
import static io.drover.app.run.TestHome.route;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.drover.app.remote.Operator;
import io.drover.examples.ParseOrder;
import io.drover.support.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CheckCommandTest {
    private static final String IN = "competing:activemq:queue:in";
    private static final String LOG = "log: seen";

    @TempDir
    Path folder;

    static Stream<Arguments> mistakes() {
        String good = route("a", IN, LOG);
        return Stream.of(
                arguments("", ":1: the file is empty"),
                arguments("# only a comment\n", ":1: the file is empty"),
                arguments(good.replace("      steps", "\tsteps"), ":5: this is not valid YAML"),
                arguments("route:\n  id: a\n", ":1: the file must be a list"),
                arguments(good.replace("- route", "- rout"), "Did you mean \"route\"?"),
                arguments(good + "- to: log:x\n", ":7: \"to\" can't stand at the top level"),
                arguments(good + "      steps: []\n", ":7: \"steps\" appears twice"),
                arguments(good + good, ":7: route \"a\": duplicate of the one at routes/a.camel.yaml:1"),
                arguments(route("shipments", IN, LOG), ":1: route \"shipments\": duplicate of a Java"),
                arguments(route("a", IN, LOG, "setBdy: {constant: x}"), ":7: route \"a\": unknown key \"setBdy\""),
                arguments(route("a", IN, "bean: {reff: x}"), ":6: route \"a\": unknown key \"reff\""),
                arguments(
                        route("a", IN + "?concurentConsumers=2", LOG),
                        ":4: route \"a\": unknown option \"concurentConsumers\". Did you mean \"concurrentConsumers\"?"),
                arguments(
                        route("a", IN, "to: activemq:queue:o?pasword=hunter2"),
                        ":6: route \"a\": unknown option \"pasword\". Did you mean \"password\"?"),
                arguments(
                        route("a", IN, "to: activemq:queue:o?timeToLive=soon"),
                        ":6: route \"a\": wrong value for \"timeToLive\""),
                arguments(
                        route("a", IN, "to: activmq:queue:o?password=hunter2"),
                        ":6: route \"a\": unknown component \"activmq\". Did you mean \"activemq\"?"),
                arguments(
                        route("a", "competng:activemq:queue:in", LOG),
                        ":4: route \"a\": unknown component \"competng\". Did you mean \"competing\"?"),
                arguments(
                        route("a", IN, "bean: {ref: prase}") + bean("parse", ParseOrder.class),
                        ":6: route \"a\": unknown bean \"prase\". Did you mean \"parse\"?"),
                arguments(route("a", IN, LOG, "to: bean:absent"), ":7: route \"a\": unknown bean \"absent\""),
                arguments(
                        route("a", IN, "bean: {ref: parse, method: absent}") + bean("parse", ParseOrder.class),
                        ":6: route \"a\": its bean has no method \"absent\""),
                arguments(
                        bean("x", ParseOrder.class)
                                + bean("y", ParseOrder.class).replace("Order", "Ordr"),
                        ":6: bean \"y\": unknown class \"io.drover.examples.ParseOrdr\""),
                arguments(
                        route("a", IN, "to: \"activemq:queue:{{outpt}}\""),
                        ":6: route \"a\": unknown placeholder \"outpt\". Did you mean \"output\"?"),
                arguments(route("a", IN, LOG, "setBody: {simple: \"${bdy}\"}"), ":7: route \"a\": "),
                arguments(route("a", IN, "to: direct:absent"), ":6: route \"a\": no route consumes \"direct:absent\""),
                arguments(
                        route("a", "direct:x", LOG) + route("b", "direct:x", LOG),
                        ":10: route \"b\": another route already consumes"),
                arguments(route("a", "competing:activemq:topic:news", LOG), "topic"),
                arguments(route("a", IN, "to: seda:later") + route("b", "seda:later", LOG), "seda:"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void aMistakeIsReportedWithItsFileLineAndFix(String yaml, String message) throws IOException {
        TestHome home = new TestHome(
                folder, "output=out", "camel.main.routes-builder-classes=io.drover.examples.ShipmentRoutes");
        home.write("a.camel.yaml", yaml);

        assertThat(home.operator.refused(1, "check"))
                .startsWith("drover: routes/a.camel.yaml:")
                .contains(message)
                .doesNotContain("hunter2", "Exception");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    camel.component.activemq.pasword=hunter2   | unknown option "pasword"
                    camel.main.shutdown-timout=5               | unknown option
                    camel.component.activemq.brokerURL=x       | Set drover.broker.url
                    camel.main.routes-reload-enabled=true      | can lose messages
                    camel.main.routes-builder-classes=a.Absent | a.Absent
                    drover.broker.url=vm://new                 | must start with tcp://
                    drover.broker.url=localhost:1              | must start with tcp://
                    drover.broker.trust-store=absent.p12       | no such file
                    """)
    void aWrongSettingIsReported(String line, String message) throws IOException {
        assertThat(new TestHome(folder, line).operator.refused(1, "check"))
                .contains(message)
                .doesNotContain("hunter2");
    }

    @Test
    void theShippedHomeIsValid() {
        assertThat(new Operator(Path.of("")).run("check"))
                .contains("3 routes are valid", "orders", "ledger", "shipments");
    }

    @Test
    void itConnectsToNoBrokerAndWritesNothing() throws Exception {
        try (TestBroker broker = new TestBroker()) {
            TestHome home = new TestHome(folder, "drover.broker.url=" + broker.url());
            home.write(
                    "a.yml", "\uFEFF" + route("a", IN, "to: activemq:queue:out").replace("\n", "\r\n"));

            assertThat(home.operator.json("check", "--json"))
                    .hasToString("{\"valid\":true,\"routes\":[\"a\"],\"problems\":[]}");
            assertThat(broker.service().getTotalConnections()).isZero();
            assertThat(folder.resolve("data")).doesNotExist();
        }
    }

    @Test
    void everyMalformedFileIsListed() throws IOException {
        TestHome home = new TestHome(folder);
        home.write("a.yaml", "");
        Files.write(home.routes.resolve("b.yaml"), new byte[] {(byte) 0xFF, (byte) 0xFE, '-', 0});

        Operator.Outcome outcome = home.operator.attempt("check", "--json");

        assertThat(outcome.exit()).isOne();
        assertThat(outcome.out())
                .contains("\"valid\":false", "a.yaml:1: the file is empty", "b.yaml: this is not UTF-8");
    }
}
