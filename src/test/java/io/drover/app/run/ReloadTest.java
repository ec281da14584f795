package io.drover.app.run;

import static io.drover.app.run.TestHome.bean;
import static io.drover.app.run.TestHome.route;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DroverRoute;
import io.drover.RouteStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Consumer;
import org.apache.camel.Route;
import org.apache.camel.support.RoutePolicySupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
    private static final String IN = "competing:activemq:queue:in";
    private static final String OUT = "to: activemq:queue:out";
    private static final String OTHER = route("other", "competing:activemq:queue:other", OUT);

    @TempDir
    Path folder;

    private TestHome home;
    private Instance instance;

    /** Numbers the messages that it sees, which shows whether it is still the same object. */
    public static final class Counter {
        private int count;

        public void setStart(int start) {
            count = start;
        }

        public synchronized String next() {
            return String.valueOf(++count);
        }
    }

    /** Passes validation, as a busy port would, and then fails the start. */
    public static final class FailingStart extends RoutePolicySupport {
        @Override
        public void onStart(Route route) {
            throw new IllegalStateException("the port is busy");
        }
    }

    private static String tagging(String from, String tag) {
        return route("a", from, "setBody: {constant: " + tag + "}", OUT);
    }

    @BeforeEach
    void createHome() throws IOException {
        home = new TestHome(folder);
    }

    private void start(String yaml) throws IOException {
        home.write("a.camel.yaml", yaml);
        instance = home.start();
    }

    @AfterEach
    void stop() {
        instance.close();
    }

    private Consumer consumer(String id) {
        Route route = instance.context().getRoute(id);
        return route == null ? null : route.getConsumer();
    }

    private RouteStatus status(String id) {
        return DroverRoute.find(instance.context(), id).orElseThrow().status();
    }

    private String roundTrip() throws IOException {
        home.send("in", List.of("x"));
        return home.receive("out", 1).get(0);
    }

    private List<String> edit(TestHome.Edit edit) throws IOException {
        return TestHome.judged(instance, edit);
    }

    private List<String> save(String yaml) throws IOException {
        return edit(() -> home.write("a.camel.yaml", yaml));
    }

    @Test
    void onlyTheChangedRouteIsRestartedAndItsBeansAreKept() throws IOException {
        String counting =
                bean("counter", Counter.class) + OTHER + route("a", IN, "bean: {ref: counter, method: next}", OUT);
        start(counting);
        Consumer other = consumer("other");
        assertThat(roundTrip()).isEqualTo("1");

        assertThat(save(counting.replace("next}\n", "next}\n        - setBody: {simple: 'n${body}'}\n")))
                .isEmpty();
        assertThat(roundTrip()).isEqualTo("n2");

        assertThat(save(counting.replace("Counter\n", "Counter\n      properties: {start: 40}\n")))
                .isEmpty();
        assertThat(roundTrip()).isEqualTo("41");
        assertThat(consumer("other")).isSameAs(other);
    }

    /** Holds a resource between its init and destroy methods. */
    public static final class Resource {
        static final AtomicInteger OPEN = new AtomicInteger();

        public void open() {
            OPEN.incrementAndGet();
        }

        public void use() {}

        public void release() {
            OPEN.decrementAndGet();
        }
    }

    @Test
    void beansThatAreTriedOrReplacedAreDestroyed() throws IOException {
        String yaml = bean("pool", Resource.class) + "      initMethod: open\n      destroyMethod: release\n"
                + route("a", IN, "bean: {ref: pool, method: use}", OUT);
        start(yaml);

        assertThat(save(yaml.replace("to: activemq", "to: absent"))).hasSize(1);
        assertThat(save(yaml.replace("initMethod: open", "initMethod: open\n      properties: {}")))
                .isEmpty();
        assertThat(Resource.OPEN).hasValue(1);
        instance.close();
        assertThat(Resource.OPEN).hasValue(0);
    }

    @Test
    void aBrokenEditChangesNothingAndShowsInStatusUntilItIsMended() throws IOException {
        start(tagging(IN, "old"));
        Consumer before = consumer("a");

        assertThat(save(tagging(IN + "?prefech=1", "new")))
                .singleElement()
                .asString()
                .contains(":4: ", "prefetch");
        assertThat(home.operator.attempt("status").out()).contains("routes/a.camel.yaml:4");
        assertThat(save(tagging(IN, "new").replaceFirst(" *- to: .*\n", "")))
                .singleElement()
                .asString()
                .contains("half-written");
        assertThat(save(tagging(IN, "new") + "- errorHandler: {noErrorHandler: {}}\n"))
                .singleElement()
                .asString()
                .contains("Restart Drover");
        assertThat(consumer("a")).isSameAs(before);
        assertThat(roundTrip()).isEqualTo("old");

        assertThat(save(tagging(IN, "new"))).isEmpty();
        assertThat(roundTrip()).isEqualTo("new");
    }

    @Test
    void aFailedStartBringsBackTheLastGoodRoute() throws IOException {
        start(tagging(IN, "old"));

        List<String> problems = save(tagging(IN, "new").replace("id: a", "id: a\n    routePolicyRef: failing")
                + bean("failing", FailingStart.class));

        assertThat(problems).singleElement().asString().contains("a.camel.yaml:1: route \"a\": ", "the port is busy");
        assertThat(roundTrip()).isEqualTo("old");
    }

    @Test
    void aNewCountOrRateAppliesWithoutARestart() throws IOException {
        start(tagging(IN + "?concurrentConsumers=2", "x"));
        Consumer before = consumer("a");

        assertThat(save(tagging(IN + "?concurrentConsumers=3&maxConcurrentConsumers=5", "x")))
                .isEmpty();
        assertThat(status("a"))
                .extracting(RouteStatus::minConsumers, RouteStatus::maxConsumers)
                .containsExactly(3, 5);

        home.operator.run("scale", "a", "7");
        assertThat(save(tagging(IN + "?concurrentConsumers=3&maxConcurrentConsumers=5&maxRate=50", "x")))
                .isEmpty();
        assertThat(status("a"))
                .extracting(RouteStatus::maxRate, RouteStatus::maxConsumers)
                .containsExactly(50.0, 7);
        assertThat(consumer("a")).isSameAs(before);
    }

    @Test
    void aPausedRouteStaysPausedThroughAnEdit() throws IOException {
        start(tagging(IN, "old"));
        home.operator.run("pause", "a");
        home.send("in", List.of("x"));

        assertThat(save(tagging(IN, "new"))).isEmpty();
        assertThat(status("a").state()).isEqualTo(RouteStatus.State.PAUSED);
        assertThat(home.rest("out")).isEmpty();

        home.operator.run("resume", "a");
        assertThat(home.receive("out", 1)).containsExactly("new");
    }

    @Test
    void filesCanBeAddedRenamedAndDeletedAmongEditorsLeftovers() throws IOException {
        start(tagging(IN, "x"));
        Consumer before = consumer("a");
        for (String leftover :
                List.of(".a.camel.yaml.swp", "a.camel.yaml~", "#a.camel.yaml#", ".#a.camel.yaml", "4913")) {
            home.write(leftover, "{{{");
        }

        assertThat(edit(() -> home.write("b.camel.yaml", OTHER))).isEmpty();
        assertThat(status("other").queue()).isEqualTo("other");
        assertThat(edit(() -> Files.move(home.routes.resolve("a.camel.yaml"), home.routes.resolve("c.YML"))))
                .isEmpty();
        assertThat(edit(() -> Files.delete(home.routes.resolve("b.camel.yaml"))))
                .isEmpty();
        assertThat(consumer("other")).isNull();
        assertThat(consumer("a")).isSameAs(before);
    }

    @Test
    void aFilesErrorHandlingBelongsToItsRoutesAndTemplatesWork() throws IOException {
        String handled = """
                - onException:
                    exception: [java.lang.IllegalStateException]
                    handled: {constant: true}
                    steps:
                      - setBody: {constant: first}
                      - to: activemq:queue:out
                - routeTemplate:
                    id: failing
                    parameters: [name: name]
                    from:
                      uri: "direct:{{name}}"
                      steps:
                        - setBody: {constant: templated}
                - templatedRoute:
                    routeTemplateRef: failing
                    parameters: [{name: name, value: t}]
                - from:
                    uri: competing:activemq:queue:in
                    steps:
                      - to: direct:t
                      - throwException: {exceptionType: java.lang.IllegalStateException, message: no}
                """;
        start(handled);
        assertThat(roundTrip()).isEqualTo("first");

        assertThat(save(handled.replace("{constant: first}", "{simple: 'second ${body}'}")))
                .isEmpty();
        assertThat(roundTrip()).isEqualTo("second templated");
        assertThat(status("a-1").queue()).isEqualTo("in");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aConfigMapsSymlinkSwapIsAnEdit() throws IOException {
        for (String version : List.of("old", "new")) {
            Files.createDirectory(home.routes.resolve(".." + version));
            home.write(".." + version + "/a.camel.yaml", tagging(IN, version));
        }
        Path data = Files.createSymbolicLink(home.routes.resolve("..data"), Path.of("..old"));
        Files.createSymbolicLink(home.routes.resolve("a.camel.yaml"), Path.of("..data/a.camel.yaml"));
        instance = home.start();
        Path next = Files.createSymbolicLink(home.routes.resolve("..data_tmp"), Path.of("..new"));

        assertThat(edit(() -> Files.move(next, data, StandardCopyOption.ATOMIC_MOVE)))
                .isEmpty();
        assertThat(roundTrip()).isEqualTo("new");
    }
}
