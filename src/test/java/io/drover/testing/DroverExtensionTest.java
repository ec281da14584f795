package io.drover.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.DroverRoute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.apache.camel.builder.AdviceWith;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DroverExtensionTest {
    /** Static, so that these tests also show that one test's routes don't reach the next. */
    @RegisterExtension
    static final DroverExtension drover = new DroverExtension();

    @ParameterizedTest
    @ValueSource(strings = {"competing:activemq:queue:in?", "dispatcher:activemq:queue:in?key=${body}&"})
    void hoursOfRetriesPassAtOnceAndKeepTheirNumber(String uri) {
        drover.route(r ->
                r.from(uri + "retryDelays=1h,2h,3h,4h&deadLetterQueue=parked").throwException(new IOException("down")));
        drover.send("in", "a");

        assertThat(drover.deadLetters("in")).singleElement().satisfies(dead -> {
            assertThat(dead.text()).isEqualTo("a");
            assertThat(dead.attempts()).isEqualTo(5);
            assertThat(dead.error()).isEqualTo("java.io.IOException: down");
        });
    }

    @Test
    void itWaitsForWorkThatPassesThroughSeveralRoutesAndRetries() {
        drover.route(r -> {
            r.from("competing:activemq:queue:a?concurrentConsumers=4&breakerThreshold=off")
                    .validate(r.header("DroverAttempt").isEqualTo(2))
                    .to("activemq:queue:b");
            r.from("dispatcher:activemq:queue:b?key=${body}").to("activemq:queue:c");
        });
        String[] bodies = IntStream.range(0, 250).mapToObj(String::valueOf).toArray(String[]::new);
        drover.send("a", bodies);

        assertThat(drover.bodies("c")).containsExactlyInAnyOrder(bodies);
    }

    @Test
    void aTimeoutNamesTheRouteItsStateAndItsQueue() {
        drover.route(r -> r.from("competing:activemq:queue:in").routeId("work").to("activemq:queue:out"));
        DroverRoute.find(drover.start(), "work").orElseThrow().pause();
        drover.timeout(Duration.ofMillis(100)).send("in", "a", "b");

        assertThatThrownBy(drover::awaitSettled)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("route \"work\" (PAUSED", "2 unsettled from queue \"in\"");
    }

    @Test
    void askingForTheDeadLettersOfAMisspeltQueueFails() {
        drover.route(r -> r.from("competing:activemq:queue:orders").to("activemq:queue:out"));

        assertThatThrownBy(() -> drover.deadLetters("order")).hasMessageContaining("consumes queue \"order\"");
    }

    @Test
    void itWaitsForTheQueueWhenAdviceHasMockedEveryEndpoint() throws Exception {
        drover.route(r ->
                r.from("competing:activemq:queue:in?maxRate=5").routeId("slow").to("activemq:queue:out"));
        AdviceWith.adviceWith(drover.context(), "slow", advice -> advice.mockEndpoints());
        drover.send("in", "a", "b", "c");

        assertThat(drover.bodies("out")).containsExactly("a", "b", "c");
    }

    @Test
    void aServicesPropertiesSetPlaceholdersAndDefaultsButNotTheBroker(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("application.properties"), """
                \uFEFFcamel.component.competing.retry-delays=1h\r
                camel.component.activemq.brokerURL=vm://elsewhere?create=false
                source=in
                wanted=Zoë
                target=from-file
                """);
        drover.properties("file:" + file).property("target", "from-test");
        drover.route(r -> r.from("competing:activemq:queue:{{source}}")
                .validate(r.body().isEqualTo(r.constant("{{wanted}}")))
                .to("activemq:queue:{{target}}"));
        drover.send("in", "Zoë", "bad");

        assertThat(drover.bodies("from-test")).containsExactly("Zoë");
        assertThat(drover.deadLetters("in")).extracting(QueuedMessage::attempts).containsExactly(2);
    }
}
