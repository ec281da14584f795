package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DroverHeaders;
import io.drover.DroverRoute;
import io.drover.support.TestBroker;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Message;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.camel.ExchangePattern;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.connection.JmsTransactionManager;

class OutboxTest extends OnABroker {
    private static final String OUT = "activemq:queue:out";

    @EachScheme
    void everyInputHasExactlyOneOutputAndFastWorkIsCommittedInGroups(String scheme) throws Exception {
        sendNumbers(3_000);
        DroverRoute route = start(r -> r.from(in(scheme, threads(scheme, 4))).to(OUT));

        assertThat(outputs(route, 3_000, "out")).containsExactlyInAnyOrderElementsOf(numbers(3_000));
        assertThat(broker.depth("in")).isZero();
        assertThat(route.status().totals().commits()).isLessThan(3_000);
        assertThat(route.status().totals().rollbacks()).isZero();
    }

    @EachScheme
    void aCommitBatchOfOneCommitsEachMessageAlone(String scheme) throws Exception {
        sendNumbers(200);
        DroverRoute route = start(r -> r.from(in(scheme, "commitBatch=1")).to(OUT));

        assertThat(outputs(route, 200, "out")).hasSize(200);
        assertThat(route.status().totals().commits()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({
        "plain,1",
        "toD,1",
        "delay,1",
        "threads,1",
        "split,3",
        "parallelSplit,3",
        "parallelMulticast,2",
        "recipients,2",
        "enrich,1",
        "template,1",
        "transacted,1",
        "direct,1",
        "seda,1"
    })
    void theSendsOfAFailedAttemptNeverAppear(String step, int sends) throws Exception {
        broker.send("in", "a,b,c");
        ProducerTemplate template = context.createProducerTemplate();
        DroverRoute route = start(r -> {
            RouteDefinition from = r.from(in(COMPETING, "retryDelays=10ms"));
            r.from("direct:send").delay(1).to(OUT);
            r.from("seda:send").to(OUT);
            switch (step) {
                case "plain" -> from.to(OUT);
                case "toD" -> from.setHeader("q").constant("out").toD("activemq:queue:${header.q}");
                case "delay" -> from.delay(5).asyncDelayed().end().to(OUT);
                case "threads" -> from.threads(2).to(OUT).end();
                case "split" -> from.split(r.body()).to(OUT).end();
                case "parallelSplit" ->
                    from.split(r.body())
                            .parallelProcessing()
                            .removeProperties("*")
                            .to(OUT)
                            .end();
                case "parallelMulticast" ->
                    from.multicast().parallelProcessing().to(OUT, "direct:send").end();
                case "recipients" ->
                    from.recipientList(r.constant(OUT + ",direct:send")).parallelProcessing();
                case "enrich" -> from.enrich("direct:inOnly", (original, other) -> original);
                case "template" -> from.process(exchange -> template.sendBody(OUT, "from a bean"));
                case "transacted" -> from.transacted().to(OUT);
                case "direct" -> from.to("direct:send");
                default -> from.to("seda:send?waitForTaskToComplete=Always");
            }
            r.from("direct:inOnly").delay(1).to(ExchangePattern.InOnly, OUT);
            from.process(OnABroker::failFirstAttempt);
        });

        assertThat(outputs(route, 1, "out")).hasSize(sends);
        assertThat(route.status().totals().retries()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "competing,credentials",
        "dispatcher,credentials",
        "competing,pooled",
        "dispatcher,pooled",
        "competing,caching",
        "dispatcher,caching",
        "competing,failover",
        "dispatcher,failover",
        "competing,jms.alwaysSyncSend=true",
        "competing,jms.sendTimeout=60000",
        "competing,jms.producerWindowSize=1"
    })
    void sendsAreAtomicHoweverTheComponentIsConfigured(String scheme, String setUp) throws Exception {
        JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();
        pool.setConnectionFactory(broker.factory());
        switch (setUp) {
            case "credentials" -> {
                component.setConnectionFactory(broker.factory());
                component.setUsername("user");
                component.setPassword("secret");
            }
            case "pooled" -> component.setConnectionFactory(pool);
            case "caching" -> component.setConnectionFactory(new CachingConnectionFactory(broker.factory()));
            case "failover" ->
                component.setBrokerURL("failover:(tcp://127.0.0.1:1," + broker.url() + ")?randomize=false");
            default -> component.setBrokerURL(broker.url() + "?" + setUp);
        }
        broker.send("in", "order");
        DroverRoute route =
                start(r -> r.from(in(scheme, "retryDelays=10ms")).to(OUT).process(OnABroker::failFirstAttempt));

        assertThat(outputs(route, 1, "out")).containsExactly("order");
        pool.stop();
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void aRollbackMarkFailsTheAttempt(boolean withManager, boolean onlyLast) throws Exception {
        ConnectionFactory factory = broker.factory();
        component.setConnectionFactory(factory);
        if (withManager) {
            context.getRegistry().bind("manager", new JmsTransactionManager(factory));
        }
        broker.send("in", "order");
        DroverRoute route = start(r -> {
            var marking = r.from(in(COMPETING, "retryDelays=10ms"))
                    .transacted()
                    .to(OUT)
                    .filter(exchange -> attempt(exchange) == 1);
            if (onlyLast) {
                marking.markRollbackOnlyLast();
            } else {
                marking.markRollbackOnly();
            }
        });

        assertThat(outputs(route, 1, "out")).containsExactly("order");
        assertThat(route.status().totals().retries()).isEqualTo(1);
    }

    @Test
    void aSendThroughAnotherFactoryReachesThatBroker() throws Exception {
        try (TestBroker other = new TestBroker()) {
            context.getRegistry().bind("other", other.factory());
            context.addComponent("jms", JmsComponent.jmsComponent(broker.factory()));
            broker.send("in", "order");
            DroverRoute route =
                    start(r -> r.from("competing:jms:queue:in").to("jms:queue:out?connectionFactory=#other"));

            assertThat(outputs(route, 1, "out")).isEmpty();
            assertThat(other.bodies("out")).containsExactly("order");
            context.stop();
        }
    }

    @Test
    void aWireTapCopyLeavesEvenWhenTheAttemptFails() throws Exception {
        broker.send("in", "order");
        start(r -> r.from(in(COMPETING, "retryDelays=none"))
                .wireTap("activemq:queue:audit")
                .process(exchange -> broker.awaitDepth("audit", 1))
                .throwException(new IllegalStateException("after the tap")));

        assertThat(onlyDeadLetter().getStringProperty(DroverHeaders.ERROR)).endsWith("after the tap");
        assertThat(broker.browse("audit").get(0).propertyExists(DroverHeaders.MESSAGE_ID))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?forceSendOriginalMessage=true"})
    void droversHeadersStayOffOutputsAndInTheRoute(String options) throws Exception {
        broker.send("in", "order");
        AtomicReference<Object> afterSend = new AtomicReference<>();
        String firstId = broker.browse("in").get(0).getJMSMessageID();
        DroverRoute route = start(r -> r.from(in(COMPETING, "retryDelays=10ms"))
                .process(OnABroker::failFirstAttempt)
                .to(OUT + options)
                .process(exchange -> afterSend.set(exchange.getMessage().getHeader(DroverHeaders.MESSAGE_ID))));

        assertThat(outputs(route, 1, "out")).containsExactly("order");
        assertThat(((ActiveMQMessage) broker.browse("out").get(0))
                        .getProperties()
                        .keySet())
                .noneMatch(name -> name.startsWith("Drover"));
        assertThat(afterSend).hasValue(firstId);
    }

    @Test
    void anOutputKeepsTheQualityOfServiceOfItsEndpoint() throws Exception {
        broker.send("in", "order");
        DroverRoute route = start(r -> r.from(in(COMPETING, ""))
                .to(OUT + "?explicitQosEnabled=true&priority=8&timeToLive=600000&deliveryPersistent=false"));

        assertThat(outputs(route, 1, "out")).hasSize(1);
        Message output = broker.browse("out").get(0);
        assertThat(output.getJMSPriority()).isEqualTo(8);
        assertThat(output.getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
        assertThat(output.getJMSExpiration() - output.getJMSTimestamp()).isEqualTo(600_000);
    }
}
