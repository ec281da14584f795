package io.drover.component;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.SendDefinition;
import org.apache.camel.model.ToDynamicDefinition;
import org.apache.camel.model.WireTapDefinition;
import org.jspecify.annotations.Nullable;

/** Lists the steps that a route's messages pass through, those of the {@code direct:} routes that it calls included. */
final class RouteWalk {
    private RouteWalk() {}

    static List<RouteDefinition> definitions(CamelContext context) {
        return context instanceof ModelCamelContext model ? List.copyOf(model.getRouteDefinitions()) : List.of();
    }

    static Optional<RouteDefinition> definition(CamelContext context, @Nullable String routeId) {
        return definitions(context).stream()
                .filter(route -> Objects.equals(route.getId(), routeId))
                .findFirst();
    }

    static boolean hasDroverPrefix(CamelContext context, RouteDefinition route) {
        String from = from(context, route);
        return from.startsWith("competing:") || from.startsWith("dispatcher:");
    }

    /** Returns a route and those that it calls, directly or not. */
    static List<RouteDefinition> routes(CamelContext context, RouteDefinition first, Collection<RouteDefinition> all) {
        List<RouteDefinition> reached = new ArrayList<>(List.of(first));
        for (int next = 0; next < reached.size(); next++) {
            Set<String> called = ownSteps(reached.get(next))
                    .map(step -> withoutOptions(target(context, step)))
                    .filter(target -> target.startsWith("direct:"))
                    .collect(Collectors.toSet());
            reached.addAll(all.stream()
                    .filter(route ->
                            !called.isEmpty() && !reached.contains(route) && called.contains(from(context, route)))
                    .toList());
        }
        return reached;
    }

    static List<ProcessorDefinition<?>> steps(
            CamelContext context, RouteDefinition first, Collection<RouteDefinition> all) {
        return routes(context, first, all).stream().flatMap(RouteWalk::ownSteps).toList();
    }

    private static Stream<ProcessorDefinition<?>> ownSteps(RouteDefinition route) {
        return ProcessorDefinitionHelper.filterTypeInOutputs(route.getOutputs(), ProcessorDefinition.class).stream()
                .map(step -> (ProcessorDefinition<?>) step);
    }

    private static String from(CamelContext context, RouteDefinition route) {
        return route.getInput() == null
                ? ""
                : withoutOptions(resolve(context, route.getInput().getEndpointUri()));
    }

    /** Returns where a step sends the message itself, or an empty string. A wire tap sends only a copy. */
    static String target(CamelContext context, ProcessorDefinition<?> step) {
        if (step instanceof SendDefinition<?> send) {
            return resolve(context, send.getEndpointUri());
        }
        return step instanceof ToDynamicDefinition send && !(step instanceof WireTapDefinition)
                ? resolve(context, send.getUri())
                : "";
    }

    static String resolve(CamelContext context, @Nullable String uri) {
        try {
            return uri == null ? "" : context.resolvePropertyPlaceholders(uri);
        } catch (IllegalArgumentException e) {
            // Camel reports an unknown placeholder itself. A template's parameters are not visible from here.
            return Objects.requireNonNull(uri);
        }
    }

    static String withoutOptions(String uri) {
        return uri.replaceFirst("\\?.*", "").replaceFirst("://", ":");
    }
}
