package io.drover.app.routes;

import io.drover.DroverRoute;
import io.drover.RouteStatus;
import io.drover.app.Hints;
import io.drover.app.UserError;
import io.drover.component.RouteChecks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.FailedToCreateRouteException;
import org.apache.camel.FailedToStartRouteException;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/**
 * Loads route files into a new context and builds every endpoint and step, stopping just short of a start. {@code run}
 * then starts that context; {@code check} and a reload throw it away. So all three find the same mistakes.
 */
public final class Validation {
    private final ModelCamelContext context;
    private final RouteSet files;

    /** The files' routes, by their id in Camel. */
    private final Map<String, Part> origins = new LinkedHashMap<>();

    private Validation(CamelContext context, RouteSet files) {
        this.context = (ModelCamelContext) context;
        this.files = files;
    }

    /**
     * Validates the files in a context that holds only the Java routes so far.
     *
     * @throws UserError with the file, the line and the fix
     */
    public static Validation of(CamelContext context, RouteSet files) {
        Validation validation = new Validation(context, files);
        try {
            validation.load();
            context.init();
        } catch (Exception e) {
            UserError mistake = validation.explain(e);
            // Camel regards a failed context as stopped, and would never destroy its beans.
            ServiceHelper.stopService(context.getRegistry());
            throw mistake;
        }
        validation.context.getRouteDefinitions().forEach(validation::verify);
        return validation;
    }

    CamelContext context() {
        return context;
    }

    RouteSet files() {
        return files;
    }

    /** Returns the counts and the rate that a Drover route would start with. */
    RouteStatus statusOf(String routeId) throws Exception {
        String uri = context.getRouteDefinition(routeId).getInput().getEndpointUri();
        return ((DroverRoute) context.getEndpoint(uri).createConsumer(exchange -> {})).status();
    }

    private void load() throws Exception {
        PartLoader loader = new PartLoader(context);
        loader.bind(files.beans().values());
        loader.addGlobals(files.globals());
        for (Part route : files.routes().values()) {
            RouteDefinition definition = loader.define(route);
            // Camel would silently drop the earlier one.
            if (context.getRouteDefinition(definition.getId()) != null) {
                throw new UserError(
                        route.at(route.line()) + "duplicate of a Java or templated route's id. Rename one of them.");
            }
            origins.put(definition.getId(), route);
            context.addRouteDefinition(definition);
        }
    }

    private void verify(RouteDefinition route) {
        try {
            RouteChecks.verify(context, route, context.getRouteDefinitions());
            verifyCalls(route);
        } catch (IllegalArgumentException e) {
            throw explain(route.getId(), e);
        }
    }

    /** Camel finds these only when a message arrives, and then fails that message. */
    private void verifyCalls(RouteDefinition route) {
        Calls calls = new Calls(context);
        List<String> inputs =
                context.getRouteDefinitions().stream().map(calls::input).toList();
        for (String target : calls.targets(route)) {
            if (target.startsWith("direct:") && !inputs.contains(target)) {
                throw new IllegalArgumentException("no route consumes \"" + target + "\". "
                        + Hints.nearest(target, inputs, "Add a route from it, or remove the step."));
            }
        }
        String input = calls.input(route);
        if (input.startsWith("direct:")
                && inputs.indexOf(input) != context.getRouteDefinitions().indexOf(route)) {
            throw new IllegalArgumentException("another route already consumes \"" + input + "\". Rename one.");
        }
    }

    /** Explains a failure to build or to start the context. */
    public UserError explain(Exception failure) {
        if (failure instanceof UserError mistake) {
            return mistake;
        }
        for (Throwable cause : UserError.causes(failure)) {
            if (cause instanceof FailedToCreateRouteException failed) {
                return explain(failed.getRouteId(), failure);
            } else if (cause instanceof FailedToStartRouteException failed) {
                return explain(failed.getRouteId(), failure);
            }
        }
        return new UserError(Diagnosis.describe(context, failure), failure);
    }

    private UserError explain(@Nullable String routeId, Exception failure) {
        Part origin = origins.get(routeId);
        return origin != null
                ? Diagnosis.of(context, origin, failure)
                : new UserError("route \"" + routeId + "\": " + Diagnosis.describe(context, failure), failure);
    }
}
