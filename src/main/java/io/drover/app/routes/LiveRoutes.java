package io.drover.app.routes;

import io.drover.DroverRoute;
import io.drover.RouteStatus;
import io.drover.app.UserError;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.FailedToStartRouteException;
import org.apache.camel.Route;
import org.apache.camel.ServiceStatus;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;

/**
 * Takes a running context from one version of the route files to another, touching only what differs. Used by the
 * watcher's thread alone.
 */
final class LiveRoutes {
    private final ModelCamelContext context;
    private final Calls calls;

    /** What the context holds right now, also half-way through a change, so that undoing one is just another change. */
    private final Map<String, Part> routes;

    private final Map<String, Part> beans;
    private RouteSet lastGood;

    /** Ids of unchanged routes that wait while a route that they call is replaced. */
    private final Set<String> held = new HashSet<>();

    /** Ids of removed routes that an operator had paused. An edit must not set them going. */
    private final Set<String> paused = new HashSet<>();

    LiveRoutes(CamelContext context, RouteSet running) {
        this.context = (ModelCamelContext) context;
        this.calls = new Calls(context);
        this.routes = new HashMap<>(running.routes());
        this.beans = new HashMap<>(running.beans());
        this.lastGood = running;
    }

    RouteSet lastGood() {
        return lastGood;
    }

    /**
     * Applies a validated version and returns what it did, a phrase for each route.
     *
     * @throws UserError if a route failed to start; the last good version is then running again
     */
    List<String> apply(Validation validated) throws Exception {
        RouteSet target = validated.files();
        try {
            List<String> done = converge(target);
            done.addAll(retune(validated));
            lastGood = target;
            return done;
        } catch (Exception e) {
            UserError failure = validated.explain(e);
            try {
                converge(lastGood);
            } catch (Exception again) {
                throw new UserError(
                        failure.getMessage() + "\nThe previous version did not start again either: "
                                + validated.explain(again).getMessage(),
                        again);
            }
            throw failure;
        } finally {
            paused.clear();
            release();
        }
    }

    private List<String> converge(RouteSet target) throws Exception {
        Set<String> changedBeans = target.beansChangedFrom(beans);
        List<Part> outgoing = routes.values().stream()
                .filter(route -> !stays(route, target) || changedBeans.stream().anyMatch(route::mentions))
                .toList();
        remove(outgoing);

        PartLoader loader = new PartLoader(context);
        for (String name : changedBeans) {
            beans.remove(name);
            // One that no file refers to may be in use from Java, or by its type.
            if (lastGood.refersTo(name) || target.beans().containsKey(name)) {
                context.getRegistry().unbind(name);
            }
        }
        loader.bind(missing(target.beans(), beans));
        beans.putAll(target.beans());

        List<Part> incoming = missing(target.routes(), routes);
        add(loader, incoming);

        Map<String, String> done = new LinkedHashMap<>();
        outgoing.forEach(route -> done.put(route.name(), "removed " + route.name()));
        incoming.forEach(route ->
                done.put(route.name(), (done.containsKey(route.name()) ? "restarted " : "added ") + route.name()));
        return new ArrayList<>(done.values());
    }

    private static boolean stays(Part route, RouteSet target) {
        Part wanted = target.routes().get(route.name());
        return wanted != null && wanted.runsLike(route);
    }

    private static List<Part> missing(Map<String, Part> wanted, Map<String, Part> present) {
        return wanted.values().stream()
                .filter(part -> !present.containsKey(part.name()))
                .toList();
    }

    private void remove(List<Part> outgoing) throws Exception {
        List<RouteDefinition> leaving = outgoing.stream()
                .flatMap(route -> Optional.ofNullable(context.getRouteDefinition(id(route))).stream())
                .toList();
        List<RouteDefinition> affected = new ArrayList<>(calls.withCallers(leaving, context.getRouteDefinitions()));
        affected.sort(callersFirst());
        for (RouteDefinition route : affected) {
            if (leaving.contains(route)) {
                DroverRoute.find(context, route.getId())
                        .filter(running -> running.status().state() == RouteStatus.State.PAUSED)
                        .ifPresent(running -> paused.add(route.getId()));
                context.getRouteController().stopRoute(route.getId());
            } else if (!calls.isCalled(route)
                    && context.getRouteController().getRouteStatus(route.getId()) == ServiceStatus.Started) {
                held.add(route.getId());
                context.getRouteController().suspendRoute(route.getId());
            }
        }
        context.removeRouteDefinitions(leaving);
        outgoing.forEach(route -> routes.remove(route.name()));
    }

    /** Consumers of queues, then {@code seda:} routes with their backlog, then the {@code direct:} routes. */
    private Comparator<RouteDefinition> callersFirst() {
        return Comparator.comparing(calls::isCalled)
                .thenComparing(route -> calls.input(route).startsWith("direct:"));
    }

    private void add(PartLoader loader, List<Part> incoming) throws Exception {
        List<RouteDefinition> definitions = new ArrayList<>();
        incoming.forEach(route -> definitions.add(loader.define(route)));
        incoming.forEach(route -> routes.put(route.name(), route));
        // Everything is built before anything consumes.
        Boolean autoStartup = context.isAutoStartup();
        context.setAutoStartup(false);
        try {
            context.addRouteDefinitions(definitions);
        } finally {
            context.setAutoStartup(autoStartup);
        }
        definitions.sort(callersFirst().reversed());
        for (RouteDefinition definition : definitions) {
            Route route = context.getRoute(definition.getId());
            if (autoStartup && route != null && !Boolean.FALSE.equals(route.isAutoStartup())) {
                start(route.getRouteId());
            }
        }
    }

    private void start(String id) throws Exception {
        if (paused.contains(id)) {
            DroverRoute.find(context, id).ifPresent(DroverRoute::pause);
        }
        try {
            context.getRouteController().startRoute(id);
        } catch (Exception e) {
            throw new FailedToStartRouteException(id, "its consumer did not start", e);
        }
    }

    /** Takes counts and rates from the trial context, where placeholders and defaults are already resolved. */
    private List<String> retune(Validation validated) throws Exception {
        List<String> done = new ArrayList<>();
        for (Part wanted : validated.files().routes().values()) {
            Part was = routes.put(wanted.name(), wanted);
            DroverRoute live = DroverRoute.find(context, id(wanted)).orElse(null);
            if (was == null || live == null || was.meaning().equals(wanted.meaning())) {
                continue;
            }
            RouteStatus tuned = validated.statusOf(id(wanted));
            if (wanted.differsInCount(was)) {
                live.scale(tuned.minConsumers(), tuned.maxConsumers());
            }
            if (wanted.differsInRate(was)) {
                live.limitRate(tuned.maxRate());
            }
            done.add("tuned " + wanted.name());
        }
        return done;
    }

    private void release() throws Exception {
        for (String id : List.copyOf(held)) {
            held.remove(id);
            context.getRouteController().resumeRoute(id);
        }
    }

    private String id(Part route) {
        return context.resolvePropertyPlaceholders(route.name());
    }
}
