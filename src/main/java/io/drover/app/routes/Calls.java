package io.drover.app.routes;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.model.DynamicRouterDefinition;
import org.apache.camel.model.EnrichDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RecipientListDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.RoutingSlipDefinition;
import org.apache.camel.model.SendDefinition;
import org.apache.camel.model.ToDynamicDefinition;

/** Which routes hand messages to which others inside the process, through {@code direct:} and {@code seda:}. */
final class Calls {
    private final CamelContext context;

    Calls(CamelContext context) {
        this.context = context;
    }

    /** Returns the endpoint that a route consumes, without options. */
    String input(RouteDefinition route) {
        return bare(route, route.getInput().getEndpointUri());
    }

    /** Returns whether the route gets its messages only from other routes. */
    boolean isCalled(RouteDefinition route) {
        return input(route).matches("(direct|seda):.*");
    }

    /** Returns the fixed endpoints that a route sends to, without options. */
    List<String> targets(RouteDefinition route) {
        List<String> targets = new ArrayList<>();
        for (ProcessorDefinition<?> step : steps(route)) {
            if (step instanceof SendDefinition<?> send && !"true".equals(send.getDisabled())) {
                targets.add(bare(route, send.getEndpointUri()));
            }
        }
        return targets;
    }

    /** Returns these routes and all that may call them, however indirectly. */
    Set<RouteDefinition> withCallers(Collection<RouteDefinition> routes, Collection<RouteDefinition> all) {
        Set<RouteDefinition> found = new LinkedHashSet<>(routes);
        for (boolean grew = true; grew; ) {
            grew = found.addAll(all.stream()
                    .filter(caller -> found.stream().anyMatch(called -> mayCall(caller, called)))
                    .toList());
        }
        return found;
    }

    private boolean mayCall(RouteDefinition caller, RouteDefinition called) {
        String input = input(called);
        return isCalled(called)
                && (targets(caller).contains(input)
                        || steps(caller).stream().anyMatch(step -> mayCompute(caller, step, input)));
    }

    private boolean mayCompute(RouteDefinition route, ProcessorDefinition<?> step, String endpoint) {
        if (step instanceof ToDynamicDefinition dynamic) {
            return dynamic.getUri() == null
                    || endpoint.startsWith(bare(route, dynamic.getUri()).replaceFirst("(\\$|language:).*", ""));
        }
        return step instanceof RecipientListDefinition
                || step instanceof RoutingSlipDefinition
                || step instanceof DynamicRouterDefinition
                || step instanceof EnrichDefinition;
    }

    @SuppressWarnings("rawtypes") // A class literal has no type arguments.
    private static Collection<ProcessorDefinition> steps(RouteDefinition route) {
        return ProcessorDefinitionHelper.filterTypeInOutputs(route.getOutputs(), ProcessorDefinition.class);
    }

    private String bare(RouteDefinition route, String uri) {
        String text = Objects.requireNonNullElse(uri, "").replaceFirst("(?<!\\{)\\?.*", "");
        if (route.getTemplateParameters() != null) {
            for (Map.Entry<String, Object> parameter :
                    route.getTemplateParameters().entrySet()) {
                text = text.replace("{{" + parameter.getKey() + "}}", String.valueOf(parameter.getValue()));
            }
        }
        try {
            text = context.resolvePropertyPlaceholders(text);
        } catch (IllegalArgumentException local) {
            // Camel built the route, so this names something of a template's own, such as a bean.
        }
        return text.replaceFirst("\\?.*", "").replaceFirst("://", ":");
    }
}
