package io.drover.failure;

import io.drover.delivery.Crew;
import io.drover.delivery.Pacer;
import io.drover.observe.Counters;
import io.drover.provider.Links;
import io.drover.provider.Provider;
import io.drover.provider.Source;
import org.apache.camel.CamelContext;

/** What the threads of one running route share. */
public record RouteParts(
        String routeId,
        Source source,
        Provider provider,
        Links links,
        Crew crew,
        Gate gate,
        Pacer pacer,
        Counters counters,
        Settlement settlement) {

    public static RouteParts create(
            CamelContext context,
            String routeId,
            Source source,
            Provider provider,
            int connections,
            int breakerThreshold) {
        Links links = new Links(provider, routeId, connections);
        Gate gate = new Gate(routeId, breakerThreshold);
        gate.onChange(links::wake);
        Counters counters = new Counters();
        return new RouteParts(
                routeId,
                source,
                provider,
                links,
                new Crew(context, routeId),
                gate,
                new Pacer(System::nanoTime),
                counters,
                new Settlement(routeId, gate, counters));
    }
}
