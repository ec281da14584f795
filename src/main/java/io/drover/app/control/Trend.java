package io.drover.app.control;

import io.drover.RouteStatus;
import io.drover.app.control.DepthWatcher.Depths;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One route's recent past, from which its rates follow. It has no clock: times come with the samples. */
final class Trend {
    static final int HISTORY = 300;
    private static final long RATE_MILLIS = 3_000;
    private static final long DRAIN_MILLIS = 10_000;

    /** A point of the console's charts. */
    record Point(long at, double rate, @Nullable Long depth) {}

    private record Sample(long at, RouteStatus status) {}

    private final Deque<Sample> samples = new ArrayDeque<>();
    private final Deque<Depths> readings = new ArrayDeque<>();
    private final Deque<Point> history = new ArrayDeque<>();

    synchronized void add(long at, RouteStatus status, @Nullable Depths depths) {
        Sample last = samples.peekLast();
        if (last != null && status.totals().completed() < last.status().totals().completed()) {
            samples.clear(); // The route restarted, and counts from zero.
        }
        history.add(new Point(at, rateSince(samples.peekLast(), at, status), depths == null ? null : depths.queue()));
        if (history.size() > HISTORY) {
            history.remove();
        }
        samples.add(new Sample(at, status));
        samples.removeIf(sample -> at - sample.at() > RATE_MILLIS);
        if (depths != null && !depths.equals(readings.peekLast())) {
            // A burst that has arrived says nothing about how fast the queue drains now.
            if (!readings.isEmpty() && depths.queue() > readings.getFirst().queue()) {
                readings.clear();
            }
            readings.add(depths);
        }
        readings.removeIf(reading -> at - reading.at() > DRAIN_MILLIS);
    }

    synchronized List<Point> history() {
        return List.copyOf(history);
    }

    synchronized RouteView view(long at, RouteStatus status, @Nullable Depths depths) {
        Sample base = samples.peekFirst();
        Map<Integer, Long> busyBefore = new HashMap<>();
        if (base != null) {
            base.status().consumers().forEach(consumer -> busyBefore.put(consumer.id(), consumer.busyNanos()));
        }
        long millis = base == null ? 0 : at - base.at();
        return new RouteView(
                status.routeId(),
                status.scheme(),
                status.queue(),
                status.deadLetterQueue(),
                status.state(),
                status.reason(),
                status.minConsumers(),
                status.maxConsumers(),
                status.maxRate(),
                status.held(),
                depths == null ? null : depths.queue(),
                depths == null ? null : depths.retry(),
                depths == null ? null : depths.dead(),
                rateSince(base, at, status),
                depths == null ? null : drainSeconds(depths),
                status.totals(),
                status.consumers().stream()
                        .map(consumer -> view(consumer, busyBefore.getOrDefault(consumer.id(), 0L), millis))
                        .toList(),
                status.keys());
    }

    private static RouteView.Consumer view(RouteStatus.Consumer consumer, long busyBefore, long millis) {
        // A smaller total means a new consumer under an old number.
        long busy = consumer.busyNanos() - (consumer.busyNanos() < busyBefore ? 0 : busyBefore);
        double share = millis <= 0 ? 0 : Math.min(1, busy / 1e6 / millis);
        String state = consumer.messageId().isEmpty() ? "idle" : "busy";
        return new RouteView.Consumer(
                consumer.id(),
                consumer.stuck() ? "stuck" : state,
                rounded(share),
                consumer.attempts(),
                consumer.messageId(),
                consumer.messageAgeMillis());
    }

    private static double rateSince(@Nullable Sample base, long at, RouteStatus status) {
        if (base == null || at <= base.at()) {
            return 0;
        }
        long done = status.totals().completed() - base.status().totals().completed();
        return rounded(Math.max(0, done) * 1000.0 / (at - base.at()));
    }

    /** From the fall in depth, not from this process's rate, so that arrivals and other workers count. */
    private @Nullable Double drainSeconds(Depths now) {
        Depths before = readings.peekFirst();
        if (before == null || now.queue() == 0 || before.queue() <= now.queue() || now.at() <= before.at()) {
            return null;
        }
        return rounded(now.queue() * ((now.at() - before.at()) / 1000.0) / (before.queue() - now.queue()));
    }

    private static double rounded(double value) {
        return Math.round(value * 100) / 100.0;
    }
}
