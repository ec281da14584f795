package io.drover.app.control;

import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckHelper;
import org.apache.camel.util.function.Suppliers;
import org.jspecify.annotations.Nullable;

/** What machines ask: metrics for Prometheus, and health for a supervisor. */
final class Probes {
    /** @param down what fails, and why */
    record Health(String status, Map<String, String> down) {
        static Health of(Map<String, String> down) {
            return new Health(down.isEmpty() ? "UP" : "DOWN", down);
        }
    }

    private final CamelContext context;
    private final Monitor monitor;
    private final Supplier<List<String>> problems;
    // Made when the first route has started, so that no message waits for it.
    private final Supplier<PrometheusMeterRegistry> meters =
            Suppliers.memorize(() -> new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
    private @Nullable MultiGauge depths;

    Probes(CamelContext context, Monitor monitor, Supplier<List<String>> problems) {
        this.context = context;
        this.monitor = monitor;
        this.problems = problems;
        context.getRegistry().bind("droverMeterRegistry", PrometheusMeterRegistry.class, meters::get);
    }

    synchronized String metrics() {
        PrometheusMeterRegistry registry = meters.get();
        if (depths == null) {
            // At the first scrape, so that they add nothing to the start.
            new JvmMemoryMetrics().bindTo(registry);
            new JvmThreadMetrics().bindTo(registry);
            new ProcessorMetrics().bindTo(registry);
            registry.gauge(
                    "drover.route.file.problems", problems, all -> all.get().size());
            depths = MultiGauge.builder("drover.queue.depth")
                    .description("Messages on the broker; absent while unknown")
                    .register(registry);
        }
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        for (RouteView route : monitor.routes()) {
            addRow(rows, route, "source", route.depth());
            addRow(rows, route, "retry", route.retryDepth());
            addRow(rows, route, "dead", route.deadDepth());
        }
        depths.register(rows, true);
        return registry.scrape();
    }

    private void addRow(List<MultiGauge.Row<?>> rows, RouteView route, String kind, @Nullable Long depth) {
        if (depth != null) {
            rows.add(
                    MultiGauge.Row.of(Tags.of("context", context.getName(), "route", route.id(), "kind", kind), depth));
        }
    }

    Health liveness() {
        return Health.of(failing(HealthCheckHelper.invokeLiveness(context)));
    }

    Health readiness() {
        Map<String, String> down = failing(HealthCheckHelper.invokeReadiness(context));
        if (!context.isStarted()) {
            down.put("camel", context.getStatus().name());
        }
        // Paused routes and plain JMS routes have no check that would notice.
        String trouble = monitor.brokerTrouble();
        if (!trouble.isEmpty()) {
            down.put("broker", trouble);
        }
        return Health.of(down);
    }

    private static Map<String, String> failing(Collection<HealthCheck.Result> results) {
        Map<String, String> down = new TreeMap<>();
        results.stream()
                .filter(result -> result.getState() == HealthCheck.State.DOWN)
                .forEach(result ->
                        down.put(result.getCheck().getId(), result.getMessage().orElse("down")));
        return down;
    }
}
