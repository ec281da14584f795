package io.drover.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.support.TestBroker;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.health.HealthCheckHelper;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** As a host application sees a route, with no executable around it. */
class ObserversTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final TestBroker broker = new TestBroker();
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
    private CamelContext context;
    private ObjectName name;

    @BeforeEach
    void start() throws Exception {
        DefaultCamelContext.clearOptions(); // Camel's test support turns JMX off for the whole JVM.
        context = new DefaultCamelContext();
        context.getRegistry().bind("member", meters);
        context.getRegistry().bind("composite", new CompositeMeterRegistry().add(meters));
        context.addComponent("jms", JmsComponent.jmsComponent(broker.factory()));
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from("competing:jms:queue:in").routeId("a:b").to("jms:queue:out"));
        context.start();
        name = new ObjectName("io.drover:context=\"" + context.getManagementName() + "\",type=routes,name=\"a:b\"");
    }

    @AfterEach
    void stop() throws Exception {
        context.stop();
        broker.close();
    }

    private double completed() {
        return meters.get("drover.completed")
                .tag("route", "a:b")
                .functionCounter()
                .count();
    }

    @Test
    void metersAndTheMBeanShowTheRouteAndTheMBeanSteersIt() throws Exception {
        broker.send("in", "1", "2", "3");
        await().atMost(PATIENCE).until(() -> completed() == 3);

        jmx.invoke(name, "scale", new Object[] {4, 4}, new String[] {"int", "int"});
        await().atMost(PATIENCE)
                .until(() -> meters.get("drover.consumers").gauge().value() == 4);
        assertThat(((CompositeData) jmx.getAttribute(name, "Totals")).get("completed"))
                .isEqualTo(3L);
        assertThat((CompositeData[]) ((CompositeData) jmx.getAttribute(name, "Status")).get("consumers"))
                .hasSize(4);
        jmx.invoke(name, "pause", null, null);
        assertThat(jmx.getAttribute(name, "State")).isEqualTo("PAUSED");
        assertThat(meters.get("drover.state").tag("state", "paused").gauge().value())
                .isEqualTo(1);
    }

    @Test
    void withCamelsJmxOffTheMBeanGoesToAServerInTheRegistry() throws Exception {
        MBeanServer own = MBeanServerFactory.newMBeanServer();
        try (CamelContext plain = new DefaultCamelContext(false)) {
            plain.disableJMX();
            plain.getRegistry().bind("server", own);
            plain.addComponent("jms", JmsComponent.jmsComponent(broker.factory()));
            RouteBuilder.addRoutes(
                    plain,
                    routes -> routes.from("competing:jms:queue:other")
                            .routeId("c")
                            .stop());
            plain.start();

            assertThat(own.queryNames(new ObjectName("io.drover:type=routes,name=\"c\",*"), null))
                    .hasSize(1);
        }
    }

    @Test
    void aStoppedRouteLeavesNothingBehindAndIsPublishedAgainWhenItRestarts() throws Exception {
        assertThat(HealthCheckHelper.invokeLiveness(context))
                .noneMatch(it -> it.getCheck().getId().startsWith("drover:"));
        context.getRouteController().stopRoute("a:b");

        assertThat(meters.getMeters()).isEmpty();
        assertThat(jmx.isRegistered(name)).isFalse();
        assertThat(HealthCheckHelper.invokeReadiness(context))
                .noneMatch(it -> it.getCheck().getId().startsWith("drover:"));

        context.getRouteController().startRoute("a:b");
        broker.send("in", "1");
        await().atMost(PATIENCE).until(() -> completed() == 1);
        assertThat(jmx.isRegistered(name)).isTrue();
        assertThat(HealthCheckHelper.invokeReadiness(context))
                .anyMatch(it -> it.getCheck().getId().equals("drover:a:b"));
    }
}
