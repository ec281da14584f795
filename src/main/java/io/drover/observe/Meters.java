package io.drover.observe;

import io.drover.DroverRoute;
import io.drover.RouteStatus;
import io.drover.RouteStatus.Consumer;
import io.drover.RouteStatus.State;
import io.drover.RouteStatus.Totals;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.apache.camel.CamelContext;

/** A route's meters in one registry. The only class of the library that needs Micrometer to load. */
final class Meters {
    private final MeterRegistry registry;
    private final DroverRoute route;
    private final Tags tags;
    private final List<Meter> meters = new ArrayList<>();

    private Meters(MeterRegistry registry, DroverRoute route, Tags tags) {
        this.registry = registry;
        this.route = route;
        this.tags = tags;
    }

    static AutoCloseable register(CamelContext context, String routeId, DroverRoute route) {
        Set<MeterRegistry> found = context.getRegistry().findByType(MeterRegistry.class);
        Tags tags = Tags.of("context", context.getName(), "route", routeId);
        List<Meters> all = found.stream()
                .filter(registry -> found.stream().noneMatch(other -> feeds(other, registry)))
                .map(registry -> new Meters(registry, route, tags))
                .toList();
        all.forEach(Meters::add);
        return () -> all.forEach(Meters::remove);
    }

    /** Spring Boot lists a composite beside its members, which would get each meter twice. */
    private static boolean feeds(MeterRegistry parent, MeterRegistry member) {
        return parent instanceof CompositeMeterRegistry composite
                && composite.getRegistries().contains(member);
    }

    private void add() {
        counter("completed", "Messages handled and committed", Totals::completed);
        counter("retries", "Failed attempts that will be made again", Totals::retries);
        counter("dead.letters", "Messages sent to the dead-letter queue", Totals::deadLetters);
        counter("commits", "Transactions committed", Totals::commits);
        counter("rollbacks", "Transactions lost to a transport or commit error", Totals::rollbacks);
        counter("wasted", "Finished attempts discarded with lost transactions", Totals::wasted);
        counter("timeouts", "Attempts that passed processingTimeout", Totals::timeouts);
        counter("lost.replies", "Replies whose temporary queue had vanished", Totals::lostReplies);
        gauge("held", "Messages fetched and not yet settled", tags, RouteStatus::held);
        gauge(
                "consumers",
                "Consumers or performers",
                tags,
                status -> status.consumers().size());
        gauge(
                "consumers.busy",
                "Consumers in an attempt",
                tags,
                status -> status.consumers().stream()
                        .filter(consumer -> !consumer.messageId().isEmpty())
                        .count());
        gauge(
                "consumers.stuck",
                "Consumers in an overlong attempt",
                tags,
                status -> status.consumers().stream().filter(Consumer::stuck).count());
        gauge("oldest.attempt.seconds", "Age of the oldest running attempt", tags, Meters::oldestAttemptSeconds);
        gauge(
                "keys.blocking",
                "Keys that hold up other keys",
                tags,
                status ->
                        status.keys().stream().filter(RouteStatus.Key::blocking).count());
        for (State state : State.values()) {
            Tags withState = tags.and("state", state.name().toLowerCase(Locale.ROOT));
            gauge(
                    "state",
                    "1 for the state that the route is in",
                    withState,
                    status -> status.state() == state ? 1 : 0);
        }
    }

    private static double oldestAttemptSeconds(RouteStatus status) {
        long millis = status.consumers().stream()
                .mapToLong(Consumer::messageAgeMillis)
                .max()
                .orElse(0);
        return millis / 1000.0;
    }

    private void counter(String name, String description, ToLongFunction<Totals> count) {
        meters.add(FunctionCounter.builder("drover." + name, route, it ->
                        (double) count.applyAsLong(it.status().totals()))
                .description(description)
                .tags(tags)
                .register(registry));
    }

    private void gauge(String name, String description, Tags labels, ToDoubleFunction<RouteStatus> value) {
        meters.add(Gauge.builder("drover." + name, route, it -> value.applyAsDouble(it.status()))
                .description(description)
                .tags(labels)
                .register(registry));
    }

    private void remove() {
        meters.forEach(registry::remove);
    }
}
