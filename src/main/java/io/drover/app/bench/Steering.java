package io.drover.app.bench;

import static io.drover.app.bench.Contender.COMPETING;
import static io.drover.app.bench.Contender.DISPATCHER;

import io.drover.app.bench.Workload.Entry;
import java.util.ArrayList;
import java.util.List;

/** The workloads in which a route steers itself: by its load, or to a rate. */
final class Steering {
    private static final int MOST_CONSUMERS = 64;
    private static final int MAX_RATE = 500;
    private static final long POLL_MILLIS = 10;
    private static final long LONGEST_SECONDS = 60;

    private Steering() {}

    static List<Workload> all(Choices choices) {
        return List.of(burst(choices), maxRate(choices));
    }

    private static Workload burst(Choices choices) {
        Load load = Load.of(choices.messages(4_000), 1, Work.steady(50));
        String label = COMPETING.label();
        return new Workload(
                "burst",
                "from 1 to " + MOST_CONSUMERS + " consumers on a burst of 50 ms work, and back when it is over",
                1,
                List.of(new Entry(label, COMPETING, rig -> growAndShrink(rig, load))),
                List.of(Goal.atMost(label, Metric.GROWN, 2), Goal.atMost(label, Metric.SHRUNK, 30)));
    }

    private static Sample growAndShrink(Rig rig, Load load) throws Exception {
        Setup setup = Setup.of(COMPETING).withOptions("&maxConcurrentConsumers=" + MOST_CONSUMERS);
        Site site = new LocalSite();
        try (Rig.Lease lease = rig.lease()) {
            Job job = new Job(rig.broker(), lease.queues(), load, setup);
            Receiver receiver = new Receiver(lease.connection(), job.queues().output(), load, number -> rig.progress());
            try (Consumers consumers = new Consumers(rig, job)) {
                consumers.startAt(site);
                consumers.awaitSubscribed();
                long burst = Time.now();
                Sender.ofInput(lease.connection(), job).sendAll(rig::progress);
                double grown = secondsUntilOpen(rig, site, MOST_CONSUMERS, burst);
                consumers.awaitSettled();
                double shrunk = secondsUntilOpen(rig, site, 1, site.read().lastCommit());
                Sample sample = consumers.sample(consumers.stop());
                receiver.verify();
                return sample.with(Metric.GROWN, grown).with(Metric.SHRUNK, shrunk);
            }
        }
    }

    private static double secondsUntilOpen(Rig rig, Site site, int consumers, long since) throws Exception {
        while (site.read().open() != consumers) {
            if (Time.secondsSince(since) > LONGEST_SECONDS) {
                throw new RunFailure(
                        "the route has " + site.read().open() + " consumers, and never came to " + consumers);
            }
            rig.progress();
            Thread.sleep(POLL_MILLIS);
        }
        return Time.secondsSince(since);
    }

    private static Workload maxRate(Choices choices) {
        Load load = Load.of(choices.messages(2_500), 8, Work.NONE);
        List<Entry> entries = new ArrayList<>();
        List<Goal> goals = new ArrayList<>();
        for (Contender contender : List.of(COMPETING, DISPATCHER)) {
            Setup setup = Setup.of(contender).withOptions("&maxRate=" + MAX_RATE);
            entries.add(new Entry(contender.label(), contender, new Drain(load, setup, Drain.Place.HERE)));
            goals.add(Goal.atLeast(contender.label(), Metric.RATE, 0.95 * MAX_RATE));
            goals.add(Goal.atMost(contender.label(), Metric.RATE, 1.05 * MAX_RATE));
        }
        return new Workload("max-rate", "fast, held to " + MAX_RATE + " messages a second", 1, entries, goals);
    }
}
