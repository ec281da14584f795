package io.drover.observe;

import io.drover.DroverRoute;
import io.drover.RouteStatus;
import java.util.Objects;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.ManagementAgent;

/** A route's MBean. It goes to the server of Camel's JMX, or else to one in the registry; without either there is none. */
final class ManagedRoute implements RouteMXBean {
    private final DroverRoute route;

    private ManagedRoute(DroverRoute route) {
        this.route = route;
    }

    static AutoCloseable register(CamelContext context, String routeId, DroverRoute route) throws JMException {
        ManagementAgent agent = context.getManagementStrategy().getManagementAgent();
        MBeanServer server =
                agent == null ? context.getRegistry().findSingleByType(MBeanServer.class) : agent.getMBeanServer();
        if (server == null) {
            return () -> {};
        }
        ObjectName name = new ObjectName("io.drover:context=%s,type=routes,name=%s"
                .formatted(
                        ObjectName.quote(Objects.requireNonNullElse(context.getManagementName(), context.getName())),
                        ObjectName.quote(routeId)));
        server.registerMBean(new ManagedRoute(route), name);
        return () -> server.unregisterMBean(name);
    }

    @Override
    public String getState() {
        return route.status().state().name();
    }

    @Override
    public RouteStatus.Totals getTotals() {
        return route.status().totals();
    }

    @Override
    public RouteStatus getStatus() {
        return route.status();
    }

    @Override
    public void pause() {
        route.pause();
    }

    @Override
    public void resume() {
        route.unpause();
    }

    @Override
    public void scale(int min, int max) {
        route.scale(min, max);
    }

    @Override
    public void limitRate(double perSecond) {
        route.limitRate(perSecond);
    }
}
