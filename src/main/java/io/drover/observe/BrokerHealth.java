package io.drover.observe;

import io.drover.DroverRoute;
import io.drover.RouteStatus;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.health.HealthCheckRegistry;
import org.apache.camel.health.HealthCheckResultBuilder;
import org.apache.camel.impl.health.AbstractHealthCheck;

/**
 * Readiness of one route: down while it has no broker. It is no liveness check, since a restart brings no broker back.
 * A pause or an open breaker leaves it up, so that neither stalls a rolling deployment that may carry the cure.
 */
final class BrokerHealth extends AbstractHealthCheck {
    private final DroverRoute route;

    private BrokerHealth(String routeId, DroverRoute route) {
        super("camel", "drover:" + routeId);
        this.route = route;
    }

    /** Registers directly, because Camel asks a consumer for its check only where the host has enabled that. */
    static AutoCloseable register(CamelContext context, String routeId, DroverRoute route) {
        HealthCheckRegistry registry = HealthCheckRegistry.get(context);
        if (registry == null) {
            return () -> {};
        }
        BrokerHealth check = new BrokerHealth(routeId, route);
        registry.register(check);
        return () -> registry.unregister(check);
    }

    @Override
    public boolean isLiveness() {
        return false;
    }

    @Override
    protected void doCall(HealthCheckResultBuilder result, Map<String, Object> options) {
        RouteStatus status = route.status();
        result.detail("route.id", status.routeId())
                .detail("route.state", status.state().name());
        if (!status.reason().isEmpty()) {
            result.message(status.reason());
        }
        switch (status.state()) {
            case CONNECTING, STOPPED -> result.down();
            case RUNNING, BREAKER_OPEN, PAUSED, SUSPENDED -> result.up();
        }
    }
}
