package io.drover.competing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.drover.RouteStatus;
import io.drover.delivery.Intake;
import io.drover.delivery.Pacer;
import io.drover.failure.Attempts;
import io.drover.failure.RouteParts;
import io.drover.observe.Lane;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The consumers of a {@code competing:} route, each with a thread and a transacted session. The broker coordinates. */
public final class CompetingIntake implements Intake {
    private static final long SCALING_PERIOD = MILLISECONDS.toNanos(200);

    private final RouteParts parts;
    private final Attempts attempts;
    private final Tuning tuning;
    // Changed under this monitor. A retired worker stays listed until it has settled its last message.
    private final List<Worker> workers = new CopyOnWriteArrayList<>();
    private final Object halting = new Object();
    private volatile int min;
    private volatile int max;
    private volatile int size;
    private boolean started;
    private boolean scaling;

    /**
     * The settings that the consumers share.
     *
     * @param prefetch 0 for adaptive
     * @param commitBatch the most messages in a transaction
     * @param byteBudget for all fetched messages together
     */
    public record Tuning(int prefetch, int commitBatch, long byteBudget) {}

    public CompetingIntake(RouteParts parts, Attempts attempts, Tuning tuning) {
        this.parts = parts;
        this.attempts = attempts;
        this.tuning = tuning;
    }

    @Override
    public synchronized void start() {
        started = true;
        scale(min, max);
    }

    @Override
    public synchronized void scale(int min, int max) {
        this.min = min;
        this.max = max;
        if (started) {
            resize(size);
            if (min < max && !scaling) {
                scaling = true;
                parts.crew().spawn("scaler", this::followTheLoad);
            }
        }
    }

    private synchronized void resize(int wanted) {
        size = Math.max(min, Math.min(max, wanted));
        List<Worker> active =
                workers.stream().filter(worker -> !worker.retired()).toList();
        active.stream().skip(size).forEach(Worker::retire);
        BitSet taken = new BitSet();
        workers.forEach(worker -> taken.set(worker.lane().id()));
        for (int count = active.size(); count < size && !parts.gate().stopping(); count++) {
            int id = taken.nextClearBit(1);
            taken.set(id);
            Worker worker = new Worker(new Lane(id), this);
            workers.add(worker);
            parts.crew().spawn("consumer " + id, () -> {
                try {
                    worker.run();
                } finally {
                    workers.remove(worker);
                }
            });
        }
        if (active.size() > size) {
            parts.gate().signal();
        }
    }

    int size() {
        return size;
    }

    RouteParts parts() {
        return parts;
    }

    Attempts attempts() {
        return attempts;
    }

    Tuning tuning() {
        return tuning;
    }

    /** Whether turns under {@code maxRate} are so far apart that a consumer should hold nothing between them. */
    boolean sparse() {
        double rate = parts.pacer().rate();
        return rate > 0 && size * 1e9 / rate > Pacer.SLACK;
    }

    /**
     * Stops the flow to every consumer before one gives its message groups back. Otherwise the others would take part of
     * them and return that part behind the rest.
     */
    void haltAll() {
        synchronized (halting) {
            workers.forEach(Worker::halt);
        }
    }

    private void followTheLoad() {
        ScalingPolicy policy = new ScalingPolicy(System::nanoTime);
        long sampledAt = System.nanoTime();
        long finishedBefore = finished();
        while (!parts.gate().await(parts.gate()::stopping, SCALING_PERIOD)) {
            long now = System.nanoTime();
            long finished = finished();
            long busyNanos =
                    workers.stream().mapToLong(worker -> worker.busy().take()).sum();
            var sample = new ScalingPolicy.Sample(
                    size, (double) busyNanos / (double) (now - sampledAt), finished - finishedBefore, now - sampledAt);
            resize(policy.next(sample, min, max));
            sampledAt = now;
            finishedBefore = finished;
        }
    }

    private long finished() {
        RouteStatus.Totals totals = parts.counters().totals();
        return totals.completed() + totals.retries() + totals.deadLetters();
    }

    @Override
    public int held() {
        return workers.stream().mapToInt(Worker::held).sum();
    }

    @Override
    public int unsettled() {
        return workers.stream().mapToInt(Worker::unsettled).sum();
    }

    @Override
    public List<Lane> lanes() {
        return workers.stream()
                .map(Worker::lane)
                .sorted(Comparator.comparingInt(Lane::id))
                .toList();
    }
}
