package io.drover.app.bench;

import io.drover.app.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Answers "how many consumers should I run?" for one handler time.
 *
 * @param counts the numbers of consumers to try, ascending
 */
record Sweep(Duration handlerTime, List<Integer> counts) {
    static final double NEAR_BEST = 0.9;

    private static final Duration RUN = Duration.ofSeconds(2);
    private static final int MOST_MESSAGES = 24_000;

    /** One count's figures. */
    record Point(int consumers, Sample figure) {
        double perSecond() {
            return figure.get(Metric.RATE);
        }
    }

    Workload workload(Choices choices) {
        Work work = new Work((int) (handlerTime.toNanos() / 1000), 0, Work.Shape.STEADY);
        List<Workload.Entry> entries = new ArrayList<>();
        for (int count : counts) {
            long each = Math.max(4, RUN.toNanos() / Math.max(RUN.toNanos() / 10_000, handlerTime.toNanos()));
            Load load = Load.of(choices.messages((int) Math.min(MOST_MESSAGES, count * each)), count, work);
            entries.add(new Workload.Entry(label(count), null, step(load, count == counts.get(0), choices)));
        }
        String about = "competing: on a handler of " + handlerTime.toMillis()
                + " ms; latency is at half of each count's throughput";
        return new Workload("sweep", about, 1, entries, List.of());
    }

    private static Trial step(Load load, boolean first, Choices choices) {
        Setup setup = Setup.of(Contender.COMPETING);
        return new Trial() {
            @Override
            public void prepare(Rig rig) throws Exception {
                if (first) {
                    Load warmUp = Catalog.FAST.withMessages(choices.messages(MOST_MESSAGES));
                    new Drain(warmUp, setup, Drain.Place.HERE).prepare(rig);
                    Flow.capacity(rig, warmUp.withMessages(warmUp.messages() / 2), setup);
                }
            }

            @Override
            public Sample run(Rig rig) throws Exception {
                Sample drain = new Drain(load, setup, Drain.Place.HERE).run(rig);
                Sample flow =
                        Flow.latency(rig, load.withMessages(load.messages() / 2), setup, drain.get(Metric.RATE) / 2);
                return drain.with(Metric.P50, flow.get(Metric.P50)).with(Metric.P99, flow.get(Metric.P99));
            }
        };
    }

    /** Returns the counts that have figures. */
    List<Point> points(Result result) {
        Map<String, Sample> figures = result.figures();
        List<Point> points = new ArrayList<>();
        for (int count : counts) {
            Optional.ofNullable(figures.get(label(count))).ifPresent(figure -> points.add(new Point(count, figure)));
        }
        return points;
    }

    /** Returns the fewest consumers that come near the best throughput, unless only the most that were tried do. */
    static Optional<Point> knee(List<Point> points) {
        double best = points.stream().mapToDouble(Point::perSecond).max().orElse(0);
        return points.stream()
                .limit(Math.max(0, points.size() - 1))
                .filter(point -> point.perSecond() >= NEAR_BEST * best)
                .findFirst();
    }

    static String advice(List<Point> points) {
        return knee(points)
                .map(knee -> "The knee is at " + label(knee.consumers()) + ": " + Metric.RATE.format(knee.perSecond())
                        + " messages a second, within 10% of the best.")
                .orElse("No knee: throughput was still rising at the largest count. Try larger ones with --consumers.");
    }

    private static String label(int count) {
        return Terminal.count(count, "consumer");
    }
}
