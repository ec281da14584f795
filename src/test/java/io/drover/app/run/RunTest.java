package io.drover.app.run;

import static io.drover.app.run.TestHome.bean;
import static io.drover.app.run.TestHome.route;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.drover.app.Drover;
import io.drover.app.EmbeddedBroker;
import io.drover.app.Key;
import io.drover.app.Settings;
import io.drover.support.ChildJvm;
import io.drover.support.TestBroker;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.activemq.broker.BrokerFilter;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.SuppressReplyException;
import org.apache.activemq.broker.TransportConnection;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunTest {
    @TempDir
    Path folder;

    public static final class FailsOnce {
        private final AtomicBoolean failed = new AtomicBoolean();

        public void handle() {
            if (!failed.getAndSet(true)) {
                throw new IllegalStateException("not this time");
            }
        }
    }

    public static final class Halts {
        public void handle(String body) {
            if (body.equals("killer")) {
                Runtime.getRuntime().halt(9);
            }
        }
    }

    private static ChildJvm run(TestHome home) {
        return ChildJvm.start(Drover.class, home.operator.arguments("run"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"activemq:queue:in", "activemq:queue:in?consumerType=Simple", "jms:queue:in"})
    void aPlainRouteIsTransactedAndAtomicWithItsSends(String from) throws IOException {
        TestHome home = new TestHome(folder);
        home.write(
                "a.yaml",
                bean("once", FailsOnce.class) + route("a", from, "to: activemq:queue:out", "bean: {ref: once}"));
        Instance instance = home.start();
        try (instance) {
            home.send("in", List.of("a", "b"));

            assertThat(home.receive("out", 2)).containsExactly("a", "b");
            assertThat(home.rest("out")).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRouteHasItsMBeanAndCamelsOwnComeOnRequest(boolean camels) throws Exception {
        DefaultCamelContext.clearOptions(); // Camel's test support turns JMX off for the whole JVM.
        TestHome home = new TestHome(folder, camels ? "camel.main.jmx-enabled=true" : "");
        home.write("a.yaml", route("managed", "competing:activemq:queue:in", "to: activemq:queue:out"));
        Instance instance = home.start();
        try (instance) {
            MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
            assertThat(jmx.queryNames(new ObjectName("*:type=routes,name=\"managed\",*"), null))
                    .extracting(ObjectName::getDomain)
                    .containsExactlyInAnyOrderElementsOf(
                            camels ? List.of("io.drover", "org.apache.camel") : List.of("io.drover"));
        }
    }

    @Test
    void pollingAndEventDrivenConsumersInTwoProcessesShareOneQueue() throws IOException {
        TestHome first = new TestHome(folder.resolve("first"));
        first.write("a.yaml", workers("first"));
        try (Instance instance = first.start()) {
            String url = instance.embeddedBroker().orElseThrow().url();
            TestHome second = new TestHome(folder.resolve("second"), "drover.broker.url=" + url);
            second.write("a.yaml", workers("second"));
            try (ChildJvm process = run(second)) {
                process.awaitLine("Running ");
                first.send("in", TestHome.numbers(600));

                List<String> outputs = first.receive("out", 600);

                assertThat(outputs)
                        .map(body -> body.replaceFirst(" .*", ""))
                        .containsExactlyInAnyOrderElementsOf(TestHome.numbers(600));
                assertThat(outputs)
                        .map(body -> body.replaceFirst("\\d+ ", ""))
                        .containsOnly("first polling", "first event", "second polling", "second event");
                assertThat(first.rest("out")).isEmpty();
            }
        }
    }

    private static String workers(String process) {
        return worker(process, "polling", "competing:activemq:queue:in?concurrentConsumers=2")
                + worker(process, "event", "activemq:queue:in?consumerType=Simple&concurrentConsumers=2");
    }

    private static String worker(String process, String kind, String from) {
        String tag = "setBody: {simple: '${body} " + process + " " + kind + "'}";
        return route(kind, from, "delay: {constant: 20, asyncDelayed: false}", tag, "to: activemq:queue:out");
    }

    @Test
    void aMessageThatKillsTheJvmAndItsBrokerIsDeadLetteredAlone() throws IOException {
        TestHome home = new TestHome(folder, "drover.http.enabled=false", "camel.main.jmx-enabled=false");
        home.write(
                "a.yaml",
                bean("halts", Halts.class)
                        + route(
                                "a",
                                "competing:activemq:queue:in?concurrentConsumers=2",
                                "bean: {ref: halts}",
                                "to: activemq:queue:out",
                                "log: 'handled ${body}'"));
        EmbeddedBroker before = EmbeddedBroker.start(home.operator.settings());
        try (before) {
            home.send("in", List.of("a", "killer", "b", "c"));
        }

        int crashes = 0;
        while (crashes <= 8 && !survives(home)) {
            crashes++;
        }

        assertThat(crashes).isBetween(1, 8);
    }

    private static boolean survives(TestHome home) {
        try (ChildJvm process = run(home)) {
            await().atMost(Duration.ofSeconds(90))
                    .until(() -> !process.isAlive()
                            || home.operator
                                    .attempt("dead", "export", "in")
                                    .out()
                                    .contains("killer"));
            if (!process.isAlive()) {
                assertThat(process.awaitExit()).as(process.output()).isEqualTo(9);
                return false;
            }
            assertThat(home.receive("out", 3)).containsExactlyInAnyOrder("a", "b", "c");
            assertThat(home.rest("DLQ.in")).hasLineCount(1).contains("\"killer\"", "JVM");
            return true;
        }
    }

    @Test
    void aBrokenRouteStopsTheStartAndFreesTheDataFolder() throws IOException {
        TestHome home = new TestHome(folder);
        home.write("a.yaml", route("a", "competing:activemq:queue:in", "bean: {ref: absent}"));

        assertThatThrownBy(home::start).hasMessageStartingWith("routes/a.yaml:6: route \"a\": unknown bean");
        EmbeddedBroker.start(home.operator.settings()).close();
    }

    @Test
    void aWrongPasswordStopsTheStartButABrokerThatIsDownIsWaitedFor() throws IOException {
        String[] login = {"drover.broker.user=drover", "drover.broker.password=right"};
        Settings secured = new TestHome(folder.resolve("broker"), login).operator.settings();
        String url;
        try (EmbeddedBroker broker = EmbeddedBroker.start(secured)) {
            url = broker.url();
            TestHome wrong = new TestHome(folder.resolve("wrong"), "drover.broker.url=" + url, login[0]);
            assertThatThrownBy(wrong::start).hasMessageContaining("refused the user name or password");
        }

        TestHome home = new TestHome(folder.resolve("early"), "drover.broker.url=" + url, login[0], login[1]);
        home.write("a.yaml", route("a", "competing:activemq:queue:in", "to: activemq:queue:out"));
        Instance early = home.start();
        EmbeddedBroker late = EmbeddedBroker.start(secured.with(Key.EMBEDDED_PORT, url.replaceFirst(".*:", "")));
        try (late;
                early) {
            home.send("in", List.of("a"));
            assertThat(home.receive("out", 1)).containsExactly("a");
        }
    }

    @Test
    void aWrongPasswordIsNamedThoughTheBrokerFirstHangsUpWithoutAnAnswer() throws Exception {
        AtomicBoolean hungUp = new AtomicBoolean();
        BrokerPlugin hangsUpOnce = next -> new BrokerFilter(next) {
            @Override
            public void addConnection(ConnectionContext context, ConnectionInfo info) {
                if (hungUp.getAndSet(true)) {
                    throw new SecurityException("wrong password");
                }
                ((TransportConnection) context.getConnection()).stopAsync();
                throw new SuppressReplyException("hung up", new IOException());
            }
        };
        try (TestBroker broker = new TestBroker(service -> service.setPlugins(new BrokerPlugin[] {hangsUpOnce}))) {
            TestHome home = new TestHome(folder, "drover.broker.url=" + broker.url());

            assertThatThrownBy(home::start).hasMessageContaining("refused the user name or password");
        }
    }
}
