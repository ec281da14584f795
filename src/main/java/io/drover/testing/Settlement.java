package io.drover.testing;

import io.drover.DroverRoute;
import io.drover.RouteStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.DelegateEndpoint;
import org.apache.camel.Endpoint;
import org.apache.camel.Route;
import org.apache.camel.component.jms.JmsEndpoint;
import org.apache.camel.spi.InterceptSendToEndpoint;

/** Waits until a context's routes have nothing left to do. */
final class Settlement {
    private static final long POLL_MILLIS = 10;

    /** A stock, untransacted JMS route acknowledges a message a moment before Camel counts it as in flight. */
    private static final int QUIET_POLLS = 3;

    private final CamelContext context;
    private final KitBroker broker;

    Settlement(CamelContext context, KitBroker broker) {
        this.context = context;
        this.broker = broker;
    }

    void await(Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        int quiet = 0;
        while (quiet < QUIET_POLLS) {
            pause();
            List<String> left = broker.betweenCommits(this::unfinished);
            quiet = left.isEmpty() ? quiet + 1 : 0;
            if (quiet == 0 && System.nanoTime() - deadline > 0) {
                throw new AssertionError("Not settled after " + timeout.toMillis() + " ms: " + String.join("; ", left));
            }
        }
    }

    private List<String> unfinished() {
        List<String> left = new ArrayList<>();
        for (Route route : context.getRoutes()) {
            var status = context.getRouteController().getRouteStatus(route.getId());
            if (status != null && !status.isStopped() && unwrap(route.getEndpoint()) instanceof JmsEndpoint source) {
                long waiting = Math.max(waiting(source), held(route));
                if (waiting > 0) {
                    left.add("route \"%s\"%s has %d unsettled from queue \"%s\""
                            .formatted(route.getId(), condition(route), waiting, queue(source)));
                }
            }
        }
        int running = context.getInflightRepository().size();
        if (running > 0) {
            left.add("exchanges in flight: " + running);
        }
        return left;
    }

    private long waiting(JmsEndpoint source) {
        if (source.isPubSubDomain()) {
            return 0;
        }
        String queue = queue(source);
        return broker.queues().stream()
                .filter(name -> name.equals(queue) || isRetryQueue(name, queue))
                .mapToLong(name -> broker.depth(name, source.getSelector()))
                .sum();
    }

    /** The route's own count falls last, so its totals are final once that is zero. */
    private static int held(Route route) {
        return route.getConsumer() instanceof DroverRoute drover
                ? drover.status().held()
                : 0;
    }

    private static boolean isRetryQueue(String name, String queue) {
        String[] parts = name.split("\\.", 3);
        return parts.length == 3 && parts[0].equals("RETRY") && parts[2].equals(queue);
    }

    /** ActiveMQ's destination options follow the name after a question mark. */
    private static String queue(JmsEndpoint source) {
        return source.getDestinationName().split("\\?", 2)[0];
    }

    /** {@code mockEndpoints} puts an interceptor round every endpoint, a route's input too. */
    private static Endpoint unwrap(Endpoint endpoint) {
        if (endpoint instanceof InterceptSendToEndpoint intercepted) {
            return unwrap(intercepted.getOriginalEndpoint());
        }
        return endpoint instanceof DelegateEndpoint wrapper ? unwrap(wrapper.getEndpoint()) : endpoint;
    }

    private static String condition(Route route) {
        if (route.getConsumer() instanceof DroverRoute drover) {
            RouteStatus status = drover.status();
            return " (" + (status.state() + " " + status.reason()).strip() + ")";
        }
        return "";
    }

    private static void pause() {
        try {
            Thread.sleep(POLL_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted while waiting for the routes to settle", e);
        }
    }
}
