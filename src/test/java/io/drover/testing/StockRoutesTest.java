package io.drover.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The kit on routes that have no prefix yet, so that a team can write its tests before it changes over. */
class StockRoutesTest {
    @RegisterExtension
    final DroverExtension drover = new DroverExtension();

    @Test
    void outputsComeInOrderFromTheEndOfAChainOfRoutesAndCanBeReadTwice() {
        drover.route(r -> {
            r.from("activemq:queue:a").to("jms:queue:b");
            r.from("jms:queue:b").delay(20).to("activemq:queue:c");
        });
        String[] bodies = IntStream.range(0, 5).mapToObj(String::valueOf).toArray(String[]::new);
        drover.send("a", bodies);

        assertThat(drover.bodies("c")).containsExactly(bodies);
        assertThat(drover.bodies("c")).containsExactly(bodies);
    }

    @Test
    void bytesAndHeadersSurviveTheRoundTrip() {
        drover.jmsComponent("amq").route(r -> r.from("amq:queue:in").to("amq:queue:out"));
        Map<String, Object> headers = Map.of("trace-id", "é1", "amount", 12L, "JMSCorrelationID", "c-1");
        drover.send("in", "naïve".getBytes(UTF_8), headers);

        assertThat(drover.outputs("out")).singleElement().satisfies(output -> {
            assertThat(output.body()).isInstanceOf(byte[].class);
            assertThat(output.text()).isEqualTo("naïve");
            assertThat(output.headers()).containsAllEntriesOf(headers);
        });
    }

    @Test
    void messagesThatNoSelectorTakesDoNotHoldUpTheTest() {
        drover.route(r -> r.from("activemq:queue:in?selector=region='EU'").to("activemq:queue:out"));
        drover.send("in", "left", Map.of("region", "US"));
        drover.send("in", "taken", Map.of("region", "EU"));

        assertThat(drover.bodies("out")).containsExactly("taken");
        assertThat(drover.bodies("in")).containsExactly("left");
    }

    @Test
    void aMissingRouteFileIsNamed() {
        assertThatThrownBy(drover.routes("file:routes/nothing.camel.yaml")::start)
                .hasMessageContaining("No route file at \"file:routes/nothing.camel.yaml\"");
    }

    @Test
    void aTestWithoutRoutesFailsInsteadOfSeeingNoOutputs() {
        assertThatThrownBy(() -> drover.outputs("out")).hasMessageContaining("createCamelContext()");
    }

    @Test
    void aBeanAddedTooLateIsRefused() {
        drover.start();
        assertThatThrownBy(() -> drover.bean("late", "")).hasMessageContaining("before the first use");
    }
}
