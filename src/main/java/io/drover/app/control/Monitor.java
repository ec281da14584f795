package io.drover.app.control;

import io.drover.DroverRoute;
import io.drover.RouteStatus;
import io.drover.app.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Samples the routes once a second, so that the first look at them already has rates and a history. */
final class Monitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
    private static final long ORIGIN = System.nanoTime();

    /** Unwatched and with nothing done, the broker is asked on every tenth tick only, which keeps an idle process idle. */
    private static final int IDLE_TICKS = 10;

    private final CamelContext context;
    private final DepthWatcher depths;
    private final Map<String, Trend> trends = new ConcurrentHashMap<>();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(daemons("drover-monitor"));
    private long ticks;
    private long lastCommits;

    @SuppressWarnings("FutureReturnValueIgnored") // A tick catches its own failures, and close() ends the schedule.
    Monitor(CamelContext context, Settings settings) {
        this.context = context;
        depths = new DepthWatcher(settings, this::statuses);
        timer.scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
    }

    /** Returns milliseconds on a clock that never jumps. */
    static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - ORIGIN);
    }

    static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Returns every route, with depths that were read just now if the broker answers promptly. */
    List<RouteView> routes() {
        depths.freshen();
        return statuses().stream()
                .map(status -> trend(status.routeId()).view(now(), status, depths.of(status.routeId())))
                .toList();
    }

    List<Trend.Point> history(String routeId) {
        return trend(routeId).history();
    }

    /** Returns why the broker is out of reach, or an empty string. */
    String brokerTrouble() {
        if (!depths.trouble().isEmpty()) {
            depths.freshen();
        }
        return depths.trouble();
    }

    private List<RouteStatus> statuses() {
        return DroverRoute.all(context).stream()
                .map(DroverRoute::status)
                .sorted(Comparator.comparing(RouteStatus::routeId))
                .toList();
    }

    private Trend trend(String routeId) {
        return trends.computeIfAbsent(routeId, id -> new Trend());
    }

    private void tick() {
        try {
            List<RouteStatus> statuses = statuses();
            statuses.forEach(status -> trend(status.routeId()).add(now(), status, depths.of(status.routeId())));
            long commits = statuses.stream()
                    .mapToLong(status -> status.totals().commits())
                    .sum();
            boolean due = ticks++ % IDLE_TICKS == 0;
            if (due || commits != lastCommits) {
                depths.refreshLater();
            }
            if (due) {
                trends.keySet()
                        .retainAll(statuses.stream().map(RouteStatus::routeId).toList());
            }
            lastCommits = commits;
        } catch (RuntimeException e) {
            LOG.debug("Skipped a sample", e);
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
        depths.close();
    }
}
