package io.drover.app.bench;

import jakarta.jms.Connection;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;

/** Fills a queue and times a contender emptying it, from the first handler's start to the last commit. */
record Drain(Load load, Setup setup, Place place) implements Trial {
    private static final int LARGE = 5_000;
    private static final int LONGEST_WARM_UP = 25_000;
    private static final int MOST_WARM_UPS = 4;
    private static final double STILL_WARMING = 1.15;

    /**
     * Where the contender runs.
     *
     * @param processes worker processes, or 0 for this one
     * @param distance the delay in each direction between it and the broker
     * @param lateness how long after the others the last process starts
     */
    record Place(int processes, Duration distance, Duration lateness) {
        static final Place HERE = workers(0);

        static Place workers(int processes) {
            return new Place(processes, Duration.ZERO, Duration.ZERO);
        }
    }

    /** Warms up on the same messages without the sleeping, which passes the most of them in the least time. */
    @Override
    public void prepare(Rig rig) throws Exception {
        boolean large = load.messages() >= LARGE;
        boolean cold = rig.firstUse(List.of(setup.contender(), load.keyed(), place.processes(), large));
        int messages = Math.min(LONGEST_WARM_UP, cold ? load.messages() : load.messages() / 10);
        Place together = new Place(place.processes(), place.distance(), Duration.ZERO);
        Drain warmUp = new Drain(load.withMessages(messages).withWork(Work.NONE), setup, together);
        double rate = warmUp.run(rig).get(Metric.RATE);
        // On a small machine the JIT compiler takes several runs to finish, in the broker too.
        double before = 0;
        for (int runs = 1; cold && large && runs < MOST_WARM_UPS && rate > STILL_WARMING * before; runs++) {
            before = rate;
            rate = warmUp.run(rig).get(Metric.RATE);
        }
    }

    @Override
    public Sample run(Rig rig) throws Exception {
        List<Site> sites = rig.sites(place.processes());
        try (Rig.Lease lease = rig.lease()) {
            Job job = new Job(rig.broker(place.distance()), lease.queues(), load, setup);
            Sender.ofInput(lease.connection(), job).sendAll(rig::progress);
            try (Consumers consumers = new Consumers(rig, job)) {
                startTogether(consumers, sites, lease);
                CpuTimes before = CpuTimes.now(rig);
                consumers.awaitSettled();
                CpuTimes after = CpuTimes.now(rig);
                Receiver receiver =
                        new Receiver(lease.connection(), job.queues().output(), load, number -> rig.progress());
                List<Site.Report> reports = consumers.stop();
                receiver.verify();
                lease.verifyEmpty(job.queues().input());
                Sample sample = measure(consumers.sample(reports), reports);
                return place.equals(Place.HERE) ? after.since(before, sample) : sample;
            }
        }
    }

    /**
     * An exclusive consumer that fetches nothing holds the backlog until all consumers are there. Otherwise the first
     * to connect would take a whole prefetch, and most message groups, and opening connections would be timed.
     */
    private void startTogether(Consumers consumers, List<Site> sites, Rig.Lease lease) throws Exception {
        int punctual = place.lateness().isZero() ? sites.size() : sites.size() - 1;
        Connection connection = lease.connection();
        try (Session gate = connection.createSession(Session.AUTO_ACKNOWLEDGE)) {
            gate.createConsumer(gate.createQueue(
                    lease.queues().input() + "?consumer.exclusive=true&consumer.prefetchSize=0&consumer.priority=127"));
            for (Site site : sites.subList(0, punctual)) {
                consumers.startAt(site);
            }
            consumers.awaitSubscribed();
        }
        if (punctual < sites.size()) {
            Thread.sleep(place.lateness().toMillis());
            consumers.startAt(sites.get(punctual));
        }
    }

    private Sample measure(Sample counts, List<Site.Report> reports) {
        long handled = sum(reports, Handler.Summary::handled);
        if (load.outputs() == 0 && handled != load.messages()) {
            throw new RunFailure("only " + handled + " of " + load.messages() + " messages were handled exactly once");
        }
        long start = reports.stream()
                .mapToLong(report -> report.handler().firstStart())
                .min()
                .orElseThrow();
        Sample sample = counts.with(
                Metric.RATE,
                Time.perSecond(load.messages(), Consumers.wire(reports).lastCommit() - start));
        if (load.work().sleeps()) {
            long busy = sum(reports, Handler.Summary::busyNanos);
            long shortest = Math.max(
                    busy / ((long) load.threads() * reports.size()), sum(reports, Handler.Summary::hottestKeyNanos));
            sample = sample.with(Metric.HANDLER, busy / Time.NANOS_PER_MILLI / load.messages())
                    .with(Metric.CEILING, Time.perSecond(load.messages(), shortest));
        }
        List<Double> phases = reports.get(0).handler().phaseRates();
        if (!phases.isEmpty()) {
            sample = sample.with(Metric.BEFORE, phases.get(0))
                    .with(Metric.DURING, phases.get(1))
                    .with(Metric.AFTER, phases.get(2));
        }
        return place.lateness().isZero() ? sample : sample.with(Metric.FAIRNESS, fairness(reports));
    }

    /** The late process's fair share is an equal part of what the others could not have finished before it began. */
    private double fairness(List<Site.Report> reports) {
        double headStart = (reports.size() - 1.0)
                * load.threads()
                * place.lateness().toNanos()
                / (load.work().micros() * 1000.0);
        double fair = Math.max(1, load.messages() - headStart) / reports.size();
        return reports.get(reports.size() - 1).handler().handled() / fair;
    }

    private static long sum(List<Site.Report> reports, ToLongFunction<Handler.Summary> part) {
        return reports.stream().map(Site.Report::handler).mapToLong(part).sum();
    }
}
