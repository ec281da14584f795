package io.drover.embedding;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.DroverRoute;
import io.drover.RouteStatus.State;
import io.drover.testing.DroverExtension;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Route;
import org.apache.camel.ServiceStatus;
import org.apache.camel.spi.RouteController;
import org.apache.camel.spi.SupervisingRouteController;
import org.apache.camel.support.RoutePolicySupport;
import org.apache.camel.throttling.ThrottlingExceptionRoutePolicy;
import org.apache.camel.throttling.ThrottlingInflightRoutePolicy;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Camel's own ways to stop and start a consumer. */
class RouteControlTest {
    @RegisterExtension
    final DroverExtension drover = new DroverExtension()
            .property("camel.component.competing.concurrentConsumers", "4")
            .property("camel.component.dispatcher.performers", "4");

    private final AtomicInteger attempts = new AtomicInteger();

    @BothSchemes
    void theControllerStopsStartsSuspendsResumesAndRemovesARoute(String scheme) throws Exception {
        drover.route(r -> r.from(scheme + ":activemq:queue:in")
                .routeId("work")
                .process(exchange -> attempts.incrementAndGet())
                .to("activemq:queue:out"));
        RouteController controller = drover.start().getRouteController();

        controller.stopRoute("work");
        assertTakesNothing("1", State.STOPPED);
        controller.startRoute("work");
        assertThat(drover.bodies("out")).containsExactly("1");

        controller.suspendRoute("work");
        assertThat(controller.getRouteStatus("work")).isEqualTo(ServiceStatus.Suspended);
        assertTakesNothing("2", State.SUSPENDED);
        controller.resumeRoute("work");
        assertThat(drover.bodies("out")).containsExactly("1", "2");

        drover.context().suspend();
        assertTakesNothing("3", State.SUSPENDED);
        drover.context().resume();
        assertThat(drover.bodies("out")).containsExactly("1", "2", "3");

        controller.stopRoute("work");
        assertThat(drover.context().removeRoute("work")).isTrue();
        assertThat(DroverRoute.all(drover.context())).isEmpty();
    }

    @BothSchemes
    void theSupervisingControllerRetriesARouteThatFailedToStart(String scheme) throws Exception {
        SlowToCome service = new SlowToCome();
        drover.route(r -> r.from(scheme + ":activemq:queue:in")
                .routeId("work")
                .routePolicy(service)
                .process(exchange -> attempts.incrementAndGet())
                .to("activemq:queue:out"));
        CamelContext context = drover.context();
        SupervisingRouteController controller = context.getRouteController().supervising();
        controller.setBackOffDelay(20);

        drover.send("in", "1");
        await().atMost(30, SECONDS).until(() -> service.starts.get() >= 3 && state() == State.RUNNING);
        assertThat(drover.bodies("out")).containsExactly("1");

        controller.stopRoute("work");
        assertTakesNothing("2", State.STOPPED);
        controller.startRoute("work");
        assertThat(drover.bodies("out")).containsExactly("1", "2");
    }

    @BothSchemes
    void aPolicyThatSuspendsTheConsumerFromInsideAnAttemptLosesAndRepeatsNothing(String scheme) {
        AtomicInteger suspensions = new AtomicInteger();
        ThrottlingInflightRoutePolicy policy = new ThrottlingInflightRoutePolicy() {
            @Override
            public boolean suspendOrStopConsumer(Consumer consumer) throws Exception {
                suspensions.incrementAndGet();
                return super.suspendOrStopConsumer(consumer);
            }
        };
        policy.setMaxInflightExchanges(2);
        drover.route(r -> r.from(scheme + ":activemq:queue:in")
                .routePolicy(policy)
                .delay(20)
                .syncDelayed()
                .end()
                .to("activemq:queue:out"));
        String[] bodies = IntStream.range(0, 20).mapToObj(String::valueOf).toArray(String[]::new);
        drover.send("in", bodies);

        assertThat(drover.bodies("out")).containsExactlyInAnyOrder(bodies);
        assertThat(suspensions).hasPositiveValue();
    }

    @BothSchemes
    void camelsCircuitBreakerPolicyPausesTheRouteUntilItsHealthCheckPasses(String scheme) {
        AtomicBoolean healthy = new AtomicBoolean();
        ThrottlingExceptionRoutePolicy policy = new ThrottlingExceptionRoutePolicy(1, 60_000, 50, null);
        policy.setHalfOpenHandler(healthy::get);
        drover.route(r -> r.from(scheme + ":activemq:queue:in")
                .routeId("work")
                .routePolicy(policy)
                .process(exchange -> attempts.incrementAndGet())
                .validate(exchange -> healthy.get())
                .to("activemq:queue:out"));
        drover.send("in", "1");
        await().atMost(30, SECONDS).until(() -> state() == State.SUSPENDED);
        assertTakesNothing("2", State.SUSPENDED);

        healthy.set(true);
        assertThat(drover.bodies("out")).containsExactlyInAnyOrder("1", "2");
    }

    private void assertTakesNothing(String body, State expected) {
        int before = attempts.get();
        drover.send("in", body);
        await().pollInterval(20, MILLISECONDS).during(150, MILLISECONDS).until(() -> attempts.get() == before);
        assertThat(state()).isEqualTo(expected);
    }

    /** Camel drops the consumer of a route that it has stopped. */
    private State state() {
        return DroverRoute.find(drover.context(), "work")
                .map(route -> route.status().state())
                .orElse(State.STOPPED);
    }

    private static final class SlowToCome extends RoutePolicySupport {
        final AtomicInteger starts = new AtomicInteger();

        @Override
        public void onStart(Route route) {
            if (starts.incrementAndGet() < 3) {
                throw new IllegalStateException("not yet");
            }
        }
    }
}
