package io.drover;

import java.util.List;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;

/** A {@code competing:} or {@code dispatcher:} route, to look at and steer. All methods are thread-safe and quick. */
public interface DroverRoute {
    /** Returns the context's Drover routes. Look them up again after a route is restarted or replaced. */
    static List<DroverRoute> all(CamelContext context) {
        return context.getRoutes().stream()
                .map(Route::getConsumer)
                .filter(DroverRoute.class::isInstance)
                .map(DroverRoute.class::cast)
                .toList();
    }

    /** Returns the Drover route with this id, if the context has one. */
    static Optional<DroverRoute> find(CamelContext context, String routeId) {
        Route route = context.getRoute(routeId);
        return route != null && route.getConsumer() instanceof DroverRoute found
                ? Optional.of(found)
                : Optional.empty();
    }

    /** Returns what the route is doing now, without asking the broker. */
    RouteStatus status();

    /** Finishes started work, returns all other messages to the queue, and takes no more until {@link #unpause}. */
    void pause();

    /** Undoes {@link #pause}. A pause by the breaker or by Camel's route controller stays in force. */
    void unpause();

    /**
     * Sets the number of consumers, or the range to scale in. A dispatcher runs {@code max} performers.
     *
     * @throws IllegalArgumentException unless {@code 1 <= min <= max <= 10000}
     */
    void scale(int min, int max);

    /**
     * Sets the most messages a second that the route starts; 0 lifts the limit.
     *
     * @throws IllegalArgumentException if the rate is negative or not finite
     */
    void limitRate(double perSecond);
}
