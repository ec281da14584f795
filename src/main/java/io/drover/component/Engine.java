package io.drover.component;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.competing.CompetingIntake;
import io.drover.delivery.Crew;
import io.drover.delivery.Delivery;
import io.drover.delivery.Home;
import io.drover.delivery.Intake;
import io.drover.delivery.TimeLimit;
import io.drover.dispatch.DispatcherIntake;
import io.drover.dispatch.Keys;
import io.drover.failure.Attempts;
import io.drover.failure.Copies;
import io.drover.failure.Gate;
import io.drover.failure.RetryDelays;
import io.drover.failure.RetryQueues;
import io.drover.failure.RouteParts;
import jakarta.jms.ConnectionFactory;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Expression;
import org.apache.camel.Processor;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.TransactedDefinition;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jms.connection.JmsTransactionManager;

/** One run of a route, from start to stop: puts its parts together, and takes them down within a deadline. */
final class Engine {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    /** Fetched messages may take this much of the heap, and no more than 64 MiB, for each route. */
    private static final long BYTE_BUDGET =
            Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 8);

    private static final long TO_DISCONNECT = SECONDS.toNanos(1);
    private static final long GRACE = MILLISECONDS.toNanos(200);
    private static final long LOOK_AGAIN = MILLISECONDS.toNanos(10);

    private final CamelContext context;
    private final RouteParts parts;
    private final TimeLimit timeLimit;
    private final RetryQueues retryQueues;
    private final Intake intake;

    /** @param steps the steps of the route */
    Engine(DroverEndpoint endpoint, Home home, String routeId, Processor route, List<ProcessorDefinition<?>> steps) {
        Options options = endpoint.options();
        context = endpoint.getCamelContext();
        parts = RouteParts.create(
                context,
                routeId,
                endpoint.source(),
                home.provider(),
                options.connections(),
                options.breakerThreshold());
        Delivery delivery = new Delivery(endpoint, routeId, home, route, managedFactories(context, home, steps));
        timeLimit = new TimeLimit(routeId, options.processingTimeout(), parts.crew(), parts.counters());
        Copies copies = new Copies(home.provider(), routeId, endpoint.source().name(), options.deadLetterQueue());
        Attempts attempts = new Attempts(parts, delivery, timeLimit, options.retryDelays(), copies);
        // Keyed work retries in place, but copies from a time without the key are still delivered.
        retryQueues = options.key() == null
                ? new RetryQueues(parts, copies, options.retryDelays(), options.breakerThreshold() > 0)
                : new RetryQueues(parts, copies, new RetryDelays(List.of()), false);
        if (endpoint.dispatches()) {
            Expression key = endpoint.key();
            Keys keys =
                    key == null ? null : new Keys(String.valueOf(options.key()), key, delivery, !options.exclusive());
            intake = new DispatcherIntake(
                    parts,
                    attempts,
                    keys,
                    new DispatcherIntake.Tuning(options.window(), options.commitBatch(), BYTE_BUDGET));
        } else {
            intake = new CompetingIntake(
                    parts,
                    attempts,
                    new CompetingIntake.Tuning(options.prefetch(), options.commitBatch(), BYTE_BUDGET));
        }
    }

    /** Finds the host's JMS transaction managers for this broker, if the route has a step that would use one. */
    private static List<ConnectionFactory> managedFactories(
            CamelContext context, Home home, List<ProcessorDefinition<?>> steps) {
        if (steps.stream().noneMatch(TransactedDefinition.class::isInstance)) {
            return List.of();
        }
        var registry = context.getRegistry();
        return Stream.concat(
                        registry.findByType(JmsTransactionManager.class).stream(),
                        registry.findByType(SpringTransactionPolicy.class).stream()
                                .map(SpringTransactionPolicy::getTransactionManager))
                .filter(JmsTransactionManager.class::isInstance)
                .map(manager -> ((JmsTransactionManager) manager).getConnectionFactory())
                .filter(factory -> factory != null && home.provider().reaches(factory))
                .distinct()
                .toList();
    }

    RouteParts parts() {
        return parts;
    }

    Intake intake() {
        return intake;
    }

    void start() {
        intake.start();
        retryQueues.start();
    }

    /** Waits a moment for a pause to take effect. Camel's shutdown looks only once a second, and sleeps if it hasn't. */
    void awaitQuiet() throws InterruptedException {
        awaitWhile(() -> intake.held() > 0, GRACE);
    }

    private void awaitWhile(BooleanSupplier condition, long timeoutNanos) throws InterruptedException {
        long start = System.nanoTime();
        while (!parts.crew().isCaller() && condition.getAsBoolean() && System.nanoTime() - start < timeoutNanos) {
            NANOSECONDS.sleep(LOOK_AGAIN);
        }
    }

    /** Lets started work finish for this long. Then it is interrupted, and its messages go back to the queue. */
    void stop(long timeoutNanos) {
        parts.gate().set(Gate.Reason.STOPPING, true);
        if (parts.crew().isCaller()) {
            // A route policy can stop a route from one of its own attempts, which has to end first.
            new Crew(context, parts.routeId()).spawn("stop", () -> stop(timeoutNanos));
            return;
        }
        try {
            awaitWhile(() -> intake.unsettled() > 0, timeoutNanos);
            boolean orderly = timeoutNanos > 0 && intake.unsettled() == 0;
            if (!(orderly && disconnect(TO_DISCONNECT))) {
                force();
            }
        } catch (InterruptedException e) {
            interruptAll();
            cutOff();
            Thread.currentThread().interrupt();
        }
    }

    /** Only other threads talk to the broker, which may be silent. */
    private boolean disconnect(long timeoutNanos) throws InterruptedException {
        timeLimit.close();
        parts.crew().spawn("disconnect", parts.links()::closeWhenUnused);
        return parts.crew().join(timeoutNanos);
    }

    private void force() throws InterruptedException {
        interruptAll();
        if (disconnect(GRACE)) {
            return;
        }
        cutOff();
        if (!parts.crew().join(GRACE)) {
            LOG.warn(
                    "Route \"{}\" has stopped and its messages are back on the queue, but these threads ignore their interrupt: {}",
                    parts.routeId(),
                    parts.crew().others().stream()
                            .map(Thread::getName)
                            .limit(10)
                            .toList());
        }
    }

    private void interruptAll() {
        parts.gate().set(Gate.Reason.ABORTED, true);
        timeLimit.close();
        parts.crew().others().forEach(Thread::interrupt);
    }

    private void cutOff() {
        parts.links().abort();
        parts.crew().spawn("disconnect", parts.links()::closeWhenUnused);
    }
}
