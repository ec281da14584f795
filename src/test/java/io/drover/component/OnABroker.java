package io.drover.component;

import static org.awaitility.Awaitility.await;

import io.drover.DroverHeaders;
import io.drover.DroverRoute;
import io.drover.support.TestBroker;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.activemq.broker.BrokerService;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.activemq.ActiveMQComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A broker and a Camel context for each test. The component has only a URL, so each endpoint has its own factory. */
@Timeout(120)
abstract class OnABroker {
    static final String COMPETING = "competing";
    static final String DISPATCHER = "dispatcher";

    final CamelContext context = new DefaultCamelContext();
    final ActiveMQComponent component = new ActiveMQComponent();
    TestBroker broker;

    @BeforeEach
    final void startBroker() {
        broker = new TestBroker(this::configure);
        component.setBrokerURL(broker.url());
        context.addComponent("activemq", component);
        context.getShutdownStrategy().setTimeout(20);
    }

    void configure(BrokerService service) {}

    @AfterEach
    final void stopAll() throws Exception {
        context.close();
        broker.close();
    }

    /** Returns the URI that consumes the queue "in". */
    static String in(String scheme, String options) {
        return scheme + ":activemq:queue:in" + (options.isEmpty() ? "" : "?" + options);
    }

    /** Returns the option for this many consumers or performers. */
    static String threads(String scheme, int count) {
        return (scheme.equals(COMPETING) ? "concurrentConsumers=" : "performers=") + count;
    }

    /** Adds routes, starts the context, and returns its first Drover route. */
    DroverRoute start(LambdaRouteBuilder routes) throws Exception {
        RouteBuilder.addRoutes(context, routes);
        context.start();
        return DroverRoute.all(context).get(0);
    }

    void sendNumbers(int count) throws JMSException {
        broker.send("in", count, (session, number) -> session.createTextMessage(Integer.toString(number)));
    }

    /** Sends numbers from 0, each with the property "account". */
    void sendKeyed(int count, IntFunction<String> key) throws JMSException {
        broker.send("in", count, (session, number) -> {
            Message message = session.createTextMessage(Integer.toString(number));
            message.setStringProperty("account", key.apply(number));
            return message;
        });
    }

    static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    static int number(Exchange exchange) {
        return exchange.getMessage().getBody(Integer.class);
    }

    static int attempt(Exchange exchange) {
        return exchange.getMessage().getHeader(DroverHeaders.ATTEMPT, Integer.class);
    }

    static void failFirstAttempt(Exchange exchange) {
        if (attempt(exchange) == 1) {
            throw new IllegalStateException("first attempt");
        }
    }

    static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .until(condition);
    }

    /** Waits for a route to have completed this many messages, and returns the bodies on a queue. */
    List<String> outputs(DroverRoute route, long completed, String queue) throws JMSException {
        until(() -> route.status().totals().completed() >= completed);
        return broker.bodies(queue);
    }

    Message onlyDeadLetter() throws JMSException {
        broker.awaitDepth("DLQ.in", 1);
        broker.awaitDepth("in", 0);
        return broker.browse("DLQ.in").get(0);
    }
}
