package io.drover.observe;

import io.drover.DroverRoute;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.camel.CamelContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.ClassUtils;

/** Publishes a route to whatever the host watches. Each observer reads the status when asked, so messages pay nothing. */
public final class Observers {
    private static final Logger LOG = LoggerFactory.getLogger(Observers.class);
    private static final boolean MICROMETER =
            ClassUtils.isPresent("io.micrometer.core.instrument.MeterRegistry", Observers.class.getClassLoader());

    private Observers() {}

    /** Publishes the route until the result is closed. An observer that fails is logged and never stops the route. */
    public static AutoCloseable attach(CamelContext context, String routeId, DroverRoute route) {
        List<AutoCloseable> attached = new ArrayList<>();
        attached.add(guarded("health check", routeId, () -> BrokerHealth.register(context, routeId, route)));
        attached.add(guarded("MBean", routeId, () -> ManagedRoute.register(context, routeId, route)));
        if (MICROMETER) {
            attached.add(guarded("meters", routeId, () -> Meters.register(context, routeId, route)));
        }
        return () -> {
            for (AutoCloseable observer : attached) {
                observer.close();
            }
        };
    }

    private static AutoCloseable guarded(String what, String routeId, Callable<AutoCloseable> registration) {
        try {
            AutoCloseable registered = registration.call();
            return () -> {
                try {
                    registered.close();
                } catch (Exception e) {
                    LOG.warn("Could not remove the {} of route {}: {}", what, routeId, e.toString());
                }
            };
        } catch (Exception e) {
            LOG.warn("Route {} runs without its {}: {}", routeId, what, e.toString());
            return () -> {};
        }
    }
}
