package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.DroverHeaders;
import io.drover.DroverRoute;
import io.drover.RouteStatus;
import jakarta.jms.ConnectionFactory;
import java.lang.reflect.Proxy;
import org.apache.camel.component.activemq.ActiveMQComponent;
import org.apache.camel.main.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest extends OnABroker {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            competing:activemq:queue:in?concurentConsumers=2         | unknown option "concurentConsumers". Did you mean "concurrentConsumers"?
            competing:activemq:queue:in?selecter=a                   | unknown option "selecter". Did you mean "selector"?
            competing:activemq:queue:in?transacted=false             | without a transaction a crash loses messages
            competing:activemq:queue:in?asyncConsumer=true           | "asyncConsumer" acknowledges a message before its work is done
            competing:activemq:topic:prices                          | queue:Consumer.workers.VirtualTopic.prices
            competing:activemq:temp-queue:in                         | is a temporary queue
            competing:activemq:queue:orders.*                        | is not one queue
            competing:seda:in                                        | is not a JMS endpoint
            competing:orders                                         | is not a JMS endpoint
            competing:activemq:queue:in?concurrentConsumers=0        | "concurrentConsumers" is "0", but must be a whole number from 1 to 10000
            competing:activemq:queue:in?concurrentConsumers=4&maxConcurrentConsumers=2 | "maxConcurrentConsumers" is "2", but must be a whole number from 4
            competing:activemq:queue:in?retryDelays=1s,soon          | "retryDelays" is "1s,soon"
            competing:activemq:queue:in?maxRate=NaN                  | "maxRate" is "NaN"
            competing:activemq:queue:in?processingTimeout=-1         | "processingTimeout" is "-1"
            competing:activemq:queue:in?deadLetterQueue=in           | the plain name of one other queue
            competing:activemq:queue:in?prefetch=1&PREFETCH=2        | "prefetch" is given twice
            competing:activemq:queue:in?key=${header.a}              | for key order use dispatcher:
            competing:activemq:queue:in?selector=RAW(a ==)           | "selector" is not a JMS selector
            dispatcher:activemq:queue:in?concurrentConsumers=2       | A dispatcher has "performers"
            dispatcher:activemq:queue:in?key=account                 | must be a Simple expression
            dispatcher:activemq:queue:in?key=${nonsense.a}           | which is not a Simple expression
            dispatcher:activemq:queue:in?exclusive=perhaps           | must be true or false
            """)
    void anUnsafeOrMistakenEndpointIsRefusedWithTheFix(String uri, String message) {
        assertThatThrownBy(() -> start(r -> r.from(uri).to("log:never"))).hasStackTraceContaining(message);
    }

    @ParameterizedTest
    @CsvSource({
        "seda,only in memory",
        "sedaBehindDirect,only in memory",
        "sedaInChoice,only in memory",
        "aggregate,holds messages back",
        "resequence,holds messages back",
        "pollEnrich,outside the transaction"
    })
    void aStepThatCouldLoseAMessageIsRefused(String step, String message) throws Exception {
        broker.send("in", "order");
        assertThatThrownBy(() -> start(r -> {
                    var from = r.from(in(COMPETING, ""));
                    switch (step) {
                        case "seda" -> from.to("seda:later");
                        case "sedaBehindDirect" -> from.to("direct:on");
                        case "sedaInChoice" ->
                            from.choice()
                                    .when(r.body().isNull())
                                    .to("log:empty")
                                    .otherwise()
                                    .to("seda:later");
                        case "aggregate" ->
                            from.aggregate(r.constant(1), (old, latest) -> latest)
                                    .completionSize(2)
                                    .to("log:pair");
                        case "resequence" -> from.resequence(r.body()).to("log:sorted");
                        default -> from.pollEnrich("activemq:queue:other", 10);
                    }
                    r.from("direct:on").to("seda:later");
                }))
                .hasStackTraceContaining(message);
        assertThat(broker.depth("in")).isEqualTo(1);
    }

    @Test
    void aHandOffThatShowsOnlyAtRunTimeFailsTheAttempt() throws Exception {
        broker.send("in", "seda:later");
        start(r -> r.from(in(COMPETING, "retryDelays=none")).recipientList(r.body()));

        assertThat(onlyDeadLetter().getStringProperty(DroverHeaders.ERROR)).contains("only in memory");
    }

    @Test
    void aDispatcherIsRefusedOnAProviderWithoutLateSettlement() {
        context.getRegistry()
                .bind(
                        "other",
                        Proxy.newProxyInstance(
                                getClass().getClassLoader(),
                                new Class<?>[] {ConnectionFactory.class},
                                (proxy, method, arguments) -> method.invoke(broker.factory(), arguments)));

        assertThatThrownBy(() -> start(
                        r -> r.from(in(DISPATCHER, "connectionFactory=#other")).to("log:never")))
                .hasStackTraceContaining("With this provider use competing:");
    }

    @Test
    void aVirtualTopicsQueueIsSharedAndRetriesReachNoOtherSubscriber() throws Exception {
        DroverRoute route = start(r -> {
            r.from("competing:activemq:queue:Consumer.a.VirtualTopic.prices?concurrentConsumers=3&retryDelays=10ms")
                    .process(OnABroker::failFirstAttempt)
                    .to("activemq:queue:a");
            r.from("competing:activemq:queue:Consumer.b.VirtualTopic.prices").to("activemq:queue:b");
        });
        until(() ->
                DroverRoute.all(context).stream().allMatch(each -> each.status().state() == RouteStatus.State.RUNNING));
        numbers(10)
                .forEach(body -> context.createProducerTemplate().sendBody("activemq:topic:VirtualTopic.prices", body));

        assertThat(outputs(route, 10, "a")).containsExactlyInAnyOrderElementsOf(numbers(10));
        assertThat(outputs(DroverRoute.all(context).get(1), 10, "b")).isEqualTo(numbers(10));
    }

    @Test
    void componentPropertiesAreDefaultsThatAUriOverrides() throws Exception {
        var main = new Main();
        main.bind("activemq", ActiveMQComponent.activeMQComponent(broker.url()));
        main.addProperty("camel.component.competing.concurrent-consumers", "3");
        main.addProperty("camel.component.competing.deadLetterQueue", "graveyard");
        main.configure()
                .addLambdaRouteBuilder(
                        r -> r.from(in(COMPETING, "deadLetterQueue=mine")).to("log:never"));
        main.start();
        try {
            RouteStatus status = DroverRoute.all(main.getCamelContext()).get(0).status();
            assertThat(status.minConsumers()).isEqualTo(3);
            assertThat(status.deadLetterQueue()).isEqualTo("mine");
        } finally {
            main.stop();
        }
    }
}
