package io.drover.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DeadLetterException;
import io.drover.DroverHeaders;
import io.drover.testing.DroverExtension;
import io.drover.testing.QueuedMessage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.RoutePolicySupport;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.MDC;

/** What hosts hang on their routes keeps working, and doesn't let a failed attempt's output escape. */
class CamelFeaturesTest {
    @RegisterExtension
    final DroverExtension drover = new DroverExtension();

    private final List<String> seen = new CopyOnWriteArrayList<>();

    @BothSchemes
    void aRoutePolicySeesTheRouteAndEveryAttempt(String scheme) {
        drover.route(r -> sendThenRefuseBad(r, scheme).routePolicy(new RoutePolicySupport() {
            @Override
            public void onStart(Route route) {
                seen.add("start");
            }

            @Override
            public void onExchangeBegin(Route route, Exchange exchange) {
                seen.add("begin " + body(exchange));
            }

            @Override
            public void onExchangeDone(Route route, Exchange exchange) {
                seen.add((exchange.isFailed() ? "failed " : "done ") + body(exchange));
            }

            @Override
            public void onStop(Route route) {
                seen.add("stop");
            }
        }));

        assertOnlyGoodReaches("out");
        drover.context().stop();
        assertThat(seen).containsOnly("start", "begin good", "done good", "begin bad", "failed bad", "stop");
    }

    @BothSchemes
    void interceptorsRunOnEntryAndBeforeEachStep(String scheme) {
        drover.route(r -> {
            r.interceptFrom(scheme + ":*").process(exchange -> seen.add("from " + body(exchange)));
            r.intercept().process(exchange -> seen.add("step " + body(exchange)));
            sendThenRefuseBad(r, scheme);
        });

        assertOnlyGoodReaches("out");
        assertThat(seen).containsOnlyOnce("from good", "from bad").contains("step good", "step bad");
    }

    @BothSchemes
    void anInterceptedJmsOutputStaysInTheTransaction(String scheme) {
        drover.route(r -> {
            // The pattern also matches the endpoint that the route wraps.
            r.interceptSendToEndpoint("activemq:*").setHeader("stamp", r.constant("intercepted"));
            sendThenRefuseBad(r, scheme);
        });

        assertOnlyGoodReaches("out");
        assertThat(drover.outputs("out").get(0).headers()).containsEntry("stamp", "intercepted");
    }

    @BothSchemes
    void aDivertedJmsOutputStaysInTheTransaction(String scheme) {
        drover.route(r -> {
            r.interceptSendToEndpoint("activemq:queue:out")
                    .skipSendToOriginalEndpoint()
                    .to("activemq:queue:diverted");
            sendThenRefuseBad(r, scheme);
        });

        assertOnlyGoodReaches("diverted");
        assertThat(drover.outputs("out")).isEmpty();
    }

    @BothSchemes
    void adviceCanMockEndpointsAndWeaveInAnOutput(String scheme) throws Exception {
        drover.route(r -> sendThenRefuseBad(r, scheme));
        AdviceWith.adviceWith(drover.context(), "work", advice -> {
            advice.mockEndpoints();
            advice.weaveAddFirst().to("activemq:queue:audit");
        });

        assertOnlyGoodReaches("out");
        assertThat(drover.bodies("audit")).containsExactly("good");
        assertThat(mock("mock:activemq:queue:out").getReceivedCounter()).isEqualTo(2);
    }

    @BothSchemes
    void adviceCanReplaceTheInput(String scheme) throws Exception {
        drover.route(r -> sendThenRefuseBad(r, scheme));
        AdviceWith.adviceWith(drover.context(), "work", advice -> advice.replaceFromWith("direct:test"));
        drover.start().createProducerTemplate().sendBody("direct:test", "good");

        assertThat(drover.bodies("out")).containsExactly("good");
    }

    @BothSchemes
    void aTemplateMakesARouteForEachSetOfParameters(String scheme) {
        drover.route(r -> {
            r.routeTemplate("forward")
                    .templateParameter("queue")
                    .templateParameter("delays", "1m")
                    .from(scheme + ":activemq:queue:{{queue}}?retryDelays={{delays}}")
                    .to("activemq:queue:{{queue}}.out")
                    .validate(r.body().isEqualTo("good"));
            r.templatedRoute("forward").parameter("queue", "a");
            r.templatedRoute("forward").parameter("queue", "b").parameter("delays", "1m,1h");
        });
        drover.send("a", "good", "bad");
        drover.send("b", "good", "bad");

        assertThat(drover.bodies("a.out")).containsExactly("good");
        assertThat(drover.bodies("b.out")).containsExactly("good");
        assertThat(drover.deadLetters("a")).extracting(QueuedMessage::attempts).containsExactly(2);
        assertThat(drover.deadLetters("b")).extracting(QueuedMessage::attempts).containsExactly(3);
    }

    @BothSchemes
    @SuppressWarnings("deprecation") // The only MDC support in camel-core, and what existing hosts use.
    void theMdcHasCamelsKeysAndDroversForTheMessageInHand(String scheme) {
        List<Map<String, String>> logged = new CopyOnWriteArrayList<>();
        drover.route(r -> r.from(scheme + ":activemq:queue:in").routeId("work").process(exchange -> {
            logged.add(MDC.getCopyOfContextMap());
            seen.add(exchange.getExchangeId() + " " + exchange.getMessage().getHeader(DroverHeaders.MESSAGE_ID));
        }));
        drover.context().setUseMDCLogging(true);
        drover.send("in", "1", "2", "3");
        drover.awaitSettled();

        assertThat(logged)
                .hasSize(3)
                .allSatisfy(mdc -> assertThat(mdc)
                        .containsAllEntriesOf(
                                Map.of("camel.routeId", "work", "drover.route", "work", "drover.attempt", "1")))
                .map(mdc -> mdc.get("camel.exchangeId") + " " + mdc.get("drover.messageId"))
                .containsExactlyInAnyOrderElementsOf(seen);
    }

    private static RouteDefinition sendThenRefuseBad(RouteBuilder r, String scheme) {
        return r.from(scheme + ":activemq:queue:in")
                .routeId("work")
                .to("activemq:queue:out")
                .process(exchange -> {
                    if (body(exchange).equals("bad")) {
                        throw new DeadLetterException("bad");
                    }
                });
    }

    private void assertOnlyGoodReaches(String queue) {
        drover.send("in", "bad", "good");
        assertThat(drover.bodies(queue)).containsExactly("good");
        assertThat(drover.deadLetters("in")).extracting(QueuedMessage::text).containsExactly("bad");
    }

    private MockEndpoint mock(String uri) {
        return drover.context().getEndpoint(uri, MockEndpoint.class);
    }

    private static String body(Exchange exchange) {
        return exchange.getMessage().getBody(String.class);
    }
}
