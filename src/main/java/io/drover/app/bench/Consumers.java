package io.drover.app.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The sites that run one job, taken together. Closing stops those that still run. */
final class Consumers implements AutoCloseable {
    private static final int POLL_MILLIS = 50;

    private final Rig rig;
    private final Job job;
    private final List<Site> running = new ArrayList<>();

    Consumers(Rig rig, Job job) {
        this.rig = rig;
        this.job = job;
    }

    void startAt(Site site) throws Exception {
        site.start(job);
        running.add(site);
        rig.progress();
    }

    void awaitSubscribed() throws Exception {
        await(Meter.Reading::subscriptions, (long) job.subscriptions() * running.size(), "consumers subscribed");
    }

    void awaitSettled() throws Exception {
        long expected = (long) job.load().messages() * Math.max(1, job.load().outputs());
        await(Meter.Reading::settled, expected, "committed");
    }

    /** How often this looks doesn't matter to any figure: the times come from the handler and the meter. */
    private void await(ToLongFunction<Meter.Reading> counter, long expected, String what) throws Exception {
        for (long count = -1; count < expected; ) {
            Thread.sleep(POLL_MILLIS);
            long before = count;
            count = 0;
            for (Site site : running) {
                count += counter.applyAsLong(site.read());
            }
            if (count != before) {
                rig.progress(count + " of " + expected + " " + what);
            }
        }
    }

    /** Returns each site's report, in the order of their starts. */
    List<Site.Report> stop() throws Exception {
        List<Site.Report> reports = new ArrayList<>();
        while (!running.isEmpty()) {
            reports.add(running.remove(0).stop());
            rig.progress();
        }
        return reports;
    }

    /** Returns what every kind of run reports: commits, rollbacks and shares. */
    Sample sample(List<Site.Report> reports) {
        int messages = job.load().messages();
        Meter.Reading wire = wire(reports);
        List<Integer> counts = reports.stream()
                .flatMap(report -> report.handler().byThread().stream())
                .toList();
        int threads = job.setup().contender() == Contender.LIMIT
                ? job.subscriptions()
                : job.load().threads();
        // A consumer that got nothing leaves no trace in the handler, and is just what the shares should show.
        List<Double> shares = Stream.concat(counts.stream(), Stream.generate(() -> 0))
                .limit(Math.max(counts.size(), threads * reports.size()))
                .map(count -> (double) count / messages)
                .sorted(Comparator.reverseOrder())
                .toList();
        return new Sample(messages, Map.of(), shares, "")
                .with(Metric.COMMITS, (double) wire.commits())
                .with(Metric.ROLLBACKS, (double) wire.rollbacks());
    }

    static Meter.Reading wire(List<Site.Report> reports) {
        return reports.stream().map(Site.Report::wire).reduce(Meter.Reading.NOTHING, Meter.Reading::plus);
    }

    @Override
    public void close() throws Exception {
        stop();
    }
}
