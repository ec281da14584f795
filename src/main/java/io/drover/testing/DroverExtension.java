package io.drover.testing;

import io.drover.DroverRoute;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Runs routes against a real, in-memory ActiveMQ broker, with a new broker and Camel context for each test.
 *
 * <pre>{@code
 * @RegisterExtension
 * final DroverExtension drover = new DroverExtension().routes("file:routes/orders.camel.yaml");
 *
 * @Test
 * void anOrderIsPriced() {
 *     drover.send("orders", "{...}");
 *     assertEquals(1, drover.outputs("orders.priced").size());
 *     assertEquals(List.of(), drover.deadLetters("orders"));
 * }
 * }</pre>
 *
 * <p>The {@code activemq:} and {@code jms:} components point at the test's broker. Retry delays keep their number but
 * last at most 10 ms each. The routes start with the first message sent or read; until then a test may add routes,
 * beans and properties, which last for that test only. In a {@code CamelTestSupport}, return {@link #context()} from
 * {@code createCamelContext()}. For tests that run in parallel, keep the extension in an instance field.
 */
public final class DroverExtension implements BeforeEachCallback, AfterEachCallback {
    private final KitContext everyTest = new KitContext();
    private @Nullable Run run;

    /**
     * Adds route files.
     *
     * @param locations such as {@code file:routes/*.camel.yaml} or {@code classpath:orders.camel.yaml}
     */
    public DroverExtension routes(String... locations) {
        setup().locations.addAll(List.of(locations));
        return this;
    }

    /** Adds Java routes. A builder serves one context, so give it to an extension in an instance field. */
    public DroverExtension routes(RoutesBuilder... builders) {
        setup().builders.addAll(List.of(builders));
        return this;
    }

    /** Adds Java routes written in place: {@code route(r -> r.from("competing:activemq:queue:in").to(...))}. */
    public DroverExtension route(LambdaRouteBuilder definition) {
        setup().lambdas.add(definition);
        return this;
    }

    /** Binds a bean for the routes to refer to. */
    public DroverExtension bean(String name, Object bean) {
        setup().beans.put(name, bean);
        return this;
    }

    /**
     * Sets the value of a placeholder, or a default under {@code camel.component.competing.} or
     * {@code camel.component.dispatcher.}.
     */
    public DroverExtension property(String name, String value) {
        setup().properties.setProperty(name, value);
        return this;
    }

    /**
     * Reads a file of {@linkplain #property properties}; those set one by one outrank it. Its broker settings are not
     * applied, so the service's own file is safe to use.
     *
     * @param location such as {@code file:config/application.properties}
     */
    public DroverExtension properties(String location) {
        setup().propertyFiles.add(location);
        return this;
    }

    /** Points one more JMS component, for routes that call theirs neither activemq nor jms, at the test's broker. */
    public DroverExtension jmsComponent(String name) {
        setup().jmsComponents.add(name);
        return this;
    }

    /** Sets how long to wait for the routes to settle before failing the test; 30 seconds by default. */
    public DroverExtension timeout(Duration limit) {
        (run == null ? everyTest : run.setup).timeout = limit;
        return this;
    }

    /** Returns the URL of this test's broker, on a loopback port. */
    public String brokerUrl() {
        return run().broker.url();
    }

    /** Returns this test's context with its routes loaded. It doesn't start it, so they can still be advised. */
    public CamelContext context() {
        Run current = run();
        if (current.context == null) {
            try {
                current.context = current.setup.create(current.broker.url());
            } catch (Exception e) {
                throw RuntimeCamelException.wrapRuntimeException(e);
            }
        }
        return current.context;
    }

    /** Starts the routes unless they have started, and returns their context. */
    public CamelContext start() {
        CamelContext context = context();
        if (!context.isStarted() && !context.isSuspended()) {
            context.start();
        }
        return context;
    }

    /** Sends each text as a persistent message, all in one transaction. */
    public void send(String queue, String... bodies) {
        start();
        run().client.send(queue, List.of(bodies), Map.of());
    }

    /** Sends one persistent text message with these headers. */
    public void send(String queue, String body, Map<String, ?> headers) {
        start();
        run().client.send(queue, List.of(body), headers);
    }

    /** Sends one persistent bytes message with these headers. */
    public void send(String queue, byte[] body, Map<String, ?> headers) {
        start();
        run().client.send(queue, List.of(body), headers);
    }

    /**
     * Waits until every message that a started route will take, retries included, is committed or dead-lettered.
     *
     * @throws AssertionError after the {@linkplain #timeout timeout}, naming the routes and queues that have work left
     */
    public void awaitSettled() {
        CamelContext context = start();
        if (context.getRoutes().isEmpty()) {
            throw new IllegalStateException("There are no routes to wait for. Add them with routes(...), or, in a"
                    + " CamelTestSupport, return this extension's context() from createCamelContext().");
        }
        new Settlement(context, run().broker).await(run().setup.timeout);
    }

    /**
     * Waits until all is settled, and returns the messages that have come to rest in a queue during this test, oldest
     * first. They are taken off the broker, but a later call returns them again.
     */
    public List<QueuedMessage> outputs(String queue) {
        awaitSettled();
        return run().client.receiveAll(queue);
    }

    /** Returns the texts of a queue's {@linkplain #outputs outputs}. */
    public List<String> bodies(String queue) {
        return outputs(queue).stream().map(QueuedMessage::text).toList();
    }

    /**
     * Returns the {@linkplain #outputs contents} of the dead-letter queue of the route that consumes {@code queue}.
     *
     * @throws IllegalArgumentException if no Drover route consumes it, so that a typo can't pass for "no dead letters"
     */
    public List<QueuedMessage> deadLetters(String queue) {
        awaitSettled();
        List<String> deadLetterQueues = DroverRoute.all(context()).stream()
                .map(DroverRoute::status)
                .filter(status -> status.queue().equals(queue))
                .map(status -> status.deadLetterQueue())
                .distinct()
                .toList();
        if (deadLetterQueues.isEmpty()) {
            throw new IllegalArgumentException("No competing: or dispatcher: route consumes queue \"" + queue + "\".");
        }
        return deadLetterQueues.stream()
                .flatMap(name -> run().client.receiveAll(name).stream())
                .toList();
    }

    @Override
    public void beforeEach(ExtensionContext test) throws Exception {
        run = new Run(everyTest.copy());
    }

    @Override
    public void afterEach(ExtensionContext test) throws Exception {
        Run finished = run;
        run = null;
        if (finished != null) {
            finished.stop();
        }
    }

    private KitContext setup() {
        if (run == null) {
            return everyTest;
        }
        if (run.context != null) {
            throw new IllegalStateException(
                    "Add routes, beans and properties before the first use of context(), start() or send().");
        }
        return run.setup;
    }

    private Run run() {
        if (run == null) {
            throw new IllegalStateException("No test is running. Keep the extension in a @RegisterExtension field.");
        }
        return run;
    }

    /** What lives as long as one test. */
    private static final class Run {
        final KitContext setup;
        final KitBroker broker = new KitBroker();
        final KitClient client = new KitClient(broker);

        @Nullable
        CamelContext context;

        Run(KitContext setup) throws Exception {
            this.setup = setup;
        }

        void stop() throws Exception {
            try {
                if (context != null) {
                    context.stop();
                }
                client.close();
            } finally {
                broker.stop();
            }
        }
    }
}
