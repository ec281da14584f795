package io.drover.component;

import io.drover.DroverRoute;
import io.drover.RouteStatus;
import io.drover.delivery.Home;
import io.drover.failure.Gate;
import io.drover.observe.Counters;
import io.drover.observe.Observers;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.ShutdownRunningTask;
import org.apache.camel.Suspendable;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.spi.ShutdownStrategy;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;

/** Ties a route's engine to Camel's life cycle, and is the route's face to operators. */
final class DroverConsumer extends DefaultConsumer implements Suspendable, ShutdownAware, DroverRoute {
    private static final Duration STUCK_AFTER = Duration.ofSeconds(30);

    private final DroverEndpoint endpoint;
    private final Home home;
    private final Object steeringLock = new Object();
    // What an operator has asked for outlives a stop and start of the route.
    private volatile Steering steering;
    private volatile @Nullable Engine engine;
    private @Nullable AutoCloseable observers;

    private record Steering(boolean paused, int min, int max, double rate) {}

    DroverConsumer(DroverEndpoint endpoint, Home home, Processor processor) {
        super(endpoint, processor);
        this.endpoint = endpoint;
        this.home = home;
        Options options = endpoint.options();
        this.steering = new Steering(false, options.minConsumers(), options.maxConsumers(), options.maxRate());
    }

    private String routeId() {
        return Objects.requireNonNullElse(getRouteId(), endpoint.source().name());
    }

    @Override
    protected void doStart() throws Exception {
        CamelContext context = endpoint.getCamelContext();
        List<ProcessorDefinition<?>> steps = RouteWalk.definition(context, getRouteId())
                .map(route -> RouteWalk.steps(context, route, RouteWalk.definitions(context)))
                .orElse(List.of());
        RouteChecks.verifySteps(context, steps);
        super.doStart();
        Engine fresh = new Engine(endpoint, home, routeId(), getProcessor(), steps);
        engine = fresh;
        steer(same -> same);
        fresh.start();
        // Last, since the first route to publish itself loads JMX and Micrometer, and messages need neither.
        observers = Observers.attach(context, routeId(), this);
    }

    @Override
    protected void doSuspend() throws InterruptedException {
        Engine running = engine;
        if (running != null) {
            running.parts().gate().set(Gate.Reason.SUSPENDED, true);
            running.awaitQuiet();
        }
    }

    @Override
    protected void doResume() throws Exception {
        Engine running = engine;
        if (running == null || running.parts().gate().stopping()) {
            doStart();
        } else {
            running.parts().gate().set(Gate.Reason.SUSPENDED, false);
        }
    }

    @Override
    protected void doStop() throws Exception {
        Engine running = engine;
        if (running != null && !running.parts().gate().stopping()) {
            // Camel's shutdown suspends, waits and then stops. When its wait ran out, there is no time left to give.
            ShutdownStrategy strategy = endpoint.getCamelContext().getShutdownStrategy();
            boolean overdue = running.parts().gate().has(Gate.Reason.SUSPENDED) && strategy.isTimeoutOccurred();
            running.stop(overdue ? 0 : strategy.getTimeUnit().toNanos(strategy.getTimeout()));
        }
        if (observers != null) {
            observers.close();
            observers = null;
        }
        // The route's own steps are stopped by Camel; an attempt that stopped its route is still using them.
        if (running == null || !running.parts().crew().isCaller()) {
            super.doStop();
        }
    }

    @Override
    public boolean deferShutdown(ShutdownRunningTask task) {
        return false;
    }

    @Override
    public int getPendingExchangesSize() {
        Engine running = engine;
        return running == null ? 0 : running.intake().unsettled();
    }

    @Override
    public void prepareShutdown(boolean suspendOnly, boolean forced) {}

    @Override
    public void pause() {
        steer(old -> new Steering(true, old.min(), old.max(), old.rate()));
    }

    @Override
    public void unpause() {
        steer(old -> new Steering(false, old.min(), old.max(), old.rate()));
    }

    @Override
    public void scale(int min, int max) {
        if (min < 1 || max < min || max > Options.MOST_CONSUMERS) {
            throw new IllegalArgumentException("the number of consumers is " + (min == max ? min : min + " to " + max)
                    + ", but must be from 1 to " + Options.MOST_CONSUMERS + ", the lower first");
        }
        steer(old -> new Steering(old.paused(), endpoint.dispatches() ? max : min, max, old.rate()));
    }

    @Override
    public void limitRate(double perSecond) {
        if (!(perSecond >= 0) || Double.isInfinite(perSecond)) {
            throw new IllegalArgumentException("maxRate is " + perSecond + ", but must be 0 (off) or more");
        }
        steer(old -> new Steering(old.paused(), old.min(), old.max(), perSecond));
    }

    private void steer(UnaryOperator<Steering> change) {
        synchronized (steeringLock) {
            Steering next = change.apply(steering);
            steering = next;
            Engine running = engine;
            if (running != null && !running.parts().gate().stopping()) {
                running.parts().pacer().limit(next.rate());
                running.intake().scale(next.min(), next.max());
                running.parts().gate().set(Gate.Reason.OPERATOR, next.paused());
            }
        }
    }

    @Override
    public RouteStatus status() {
        Engine running = engine;
        Steering asked = steering;
        Duration timeout = endpoint.options().processingTimeout();
        long stuckAfter = (timeout.isZero() ? STUCK_AFTER : timeout).toNanos();
        Standing standing =
                running == null ? new Standing(RouteStatus.State.STOPPED, "not started") : standing(running);
        return new RouteStatus(
                routeId(),
                endpoint.scheme(),
                endpoint.source().name(),
                endpoint.options().deadLetterQueue(),
                standing.state(),
                standing.reason(),
                asked.min(),
                asked.max(),
                asked.rate(),
                running == null ? 0 : running.intake().held(),
                (running == null ? new Counters() : running.parts().counters()).totals(),
                running == null
                        ? List.of()
                        : running.intake().lanes().stream()
                                .map(lane -> lane.status(stuckAfter))
                                .toList(),
                running == null ? List.of() : running.intake().keys());
    }

    private record Standing(RouteStatus.State state, String reason) {}

    private static Standing standing(Engine running) {
        Gate gate = running.parts().gate();
        String trouble = running.parts().links().trouble();
        String trippedBy = gate.trippedBy();
        if (gate.stopping()) {
            return new Standing(RouteStatus.State.STOPPED, "stopped");
        }
        if (gate.has(Gate.Reason.SUSPENDED)) {
            return new Standing(RouteStatus.State.SUSPENDED, "suspended by Camel");
        }
        if (gate.has(Gate.Reason.OPERATOR)) {
            return new Standing(RouteStatus.State.PAUSED, "paused by an operator");
        }
        if (!trouble.isEmpty()) {
            return new Standing(RouteStatus.State.CONNECTING, trouble);
        }
        return trippedBy.isEmpty()
                ? new Standing(RouteStatus.State.RUNNING, running.intake().remark())
                : new Standing(RouteStatus.State.BREAKER_OPEN, "every message is failing: " + trippedBy);
    }
}
