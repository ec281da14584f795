package io.drover.app.bench;

import static io.drover.app.bench.Contender.COMPETING;
import static io.drover.app.bench.Contender.DISPATCHER;
import static io.drover.app.bench.Contender.LIMIT;
import static io.drover.app.bench.Contender.TUNED;

import io.drover.app.bench.Workload.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The workloads in which something other than the message changes: the handler's pace, arrivals or observation. */
final class Conditions {
    private static final double IDLE_ARRIVALS = 100;
    private static final double BUSY_PART = 0.8;

    private final Choices choices;

    Conditions(Choices choices) {
        this.choices = choices;
    }

    List<Workload> all(Workload remote) {
        return List.of(phases(), latency(), remote, observation());
    }

    /**
     * For the goals, each pinned setting gets only the phase that it is meant for, which is the best that it can do there.
     * One also runs all three, to tell the cost of adapting from that of a longer backlog.
     */
    private Workload phases() {
        Load mixed = Load.of(choices.messages(40_000), 8, Work.phased(10));
        Load fast = mixed.withWork(Work.NONE).withMessages(mixed.messages() * 48 / 100);
        Load slow = mixed.withWork(Work.steady(10)).withMessages(mixed.messages() * 4 / 100);
        List<Entry> forFast = List.of(pinned("fast", fast, 100, 100), pinned("fast", fast, 1000, 500));
        List<Entry> forSlow = List.of(pinned("slow", slow, 0, 1), pinned("slow", slow, 10, 10));
        String adaptive = COMPETING.label();
        List<Entry> entries = new ArrayList<>();
        entries.add(new Entry(adaptive, COMPETING, new Drain(mixed, Setup.of(COMPETING), Drain.Place.HERE)));
        entries.add(pinned("all", mixed, 100, 100));
        entries.addAll(forFast);
        entries.addAll(forSlow);
        return new Workload(
                "phases",
                "a handler that does nothing, then takes 10 ms, then does nothing, against prefetch/commitBatch pinned",
                1,
                entries,
                List.of(
                        Goal.atLeast(adaptive, Metric.BEFORE, 0.9, labels(forFast)),
                        Goal.atLeast(adaptive, Metric.DURING, 0.9, labels(forSlow)),
                        Goal.atLeast(adaptive, Metric.AFTER, 0.9, labels(forFast))));
    }

    private static Entry pinned(String phase, Load load, int prefetch, int batch) {
        Setup setup = Setup.of(COMPETING).withOptions("&prefetch=" + prefetch + "&commitBatch=" + batch);
        return new Entry(phase + " " + prefetch + "/" + batch, COMPETING, new Drain(load, setup, Drain.Place.HERE));
    }

    private static String[] labels(List<Entry> entries) {
        return entries.stream().map(Entry::label).toArray(String[]::new);
    }

    /** The 99th percentile of a run depends on whether the broker's disk stalled in it, hence the many rounds. */
    private Workload latency() {
        Load busy = Catalog.FAST.withMessages(choices.messages(10_000));
        Load idle = busy.withMessages(busy.messages() * 3 / 100);
        Capacity capacity = new Capacity(busy, choices.prefetches());
        List<Entry> entries = new ArrayList<>(List.of(new Entry("tuned capacity", null, capacity, true)));
        List<Goal> goals = new ArrayList<>();
        for (Contender contender : List.of(COMPETING, DISPATCHER, TUNED, LIMIT)) {
            Supplier<Setup> setup = switch (contender) {
                case TUNED -> capacity::setup;
                case LIMIT -> () -> Setup.of(Setup.Raw.PROMPT);
                default -> () -> Setup.of(contender);
            };
            String whenIdle = contender.label() + " idle";
            String whenBusy = contender.label() + " busy";
            entries.add(new Entry(whenIdle, contender, arrivals(idle, setup, () -> IDLE_ARRIVALS)));
            entries.add(new Entry(whenBusy, contender, arrivals(busy, setup, () -> BUSY_PART * capacity.perSecond())));
            if (contender.drover()) {
                Stream.of(Metric.P50, Metric.P99).forEach(p -> goals.add(Goal.atMost(whenIdle, p, 1, "tuned idle")));
                goals.add(Goal.atMost(whenBusy, Metric.P99, 0.5, "tuned busy"));
            }
        }
        return new Workload(
                "latency", "send to output, nearly idle and at 80% of tuned stock's capacity", 7, entries, goals);
    }

    private static Trial arrivals(Load load, Supplier<Setup> setup, DoubleSupplier perSecond) {
        return new Trial() {
            @Override
            public void prepare(Rig rig) throws Exception {
                Flow.capacity(rig, load, setup.get());
            }

            @Override
            public Sample run(Rig rig) throws Exception {
                return Flow.latency(rig, load, setup.get(), perSecond.getAsDouble());
            }
        };
    }

    /** Tuned stock's best prefetch and rate with a live sender, for the entries that run after it. */
    private static final class Capacity implements Trial {
        private final Tuning tuning;
        private double perSecond;

        Capacity(Load load, List<Integer> prefetches) {
            tuning = new Tuning(load, prefetches, (tried, setup) -> rig -> Flow.capacity(rig, tried, setup));
        }

        @Override
        public void prepare(Rig rig) throws Exception {
            tuning.run(rig);
            tuning.prepare(rig);
        }

        @Override
        public Sample run(Rig rig) throws Exception {
            Sample sample = tuning.run(rig);
            perSecond = sample.get(Metric.RATE);
            return sample;
        }

        Setup setup() {
            return tuning.best();
        }

        double perSecond() {
            if (perSecond == 0) {
                throw new RunFailure("tuned stock's capacity is unknown");
            }
            return perSecond;
        }
    }

    /** The difference is smaller than one round's noise, hence the many rounds. */
    private Workload observation() {
        Load load = Catalog.FAST.withMessages(choices.messages(30_000));
        Setup setup = Setup.of(COMPETING);
        return new Workload(
                "observation",
                "fast, with and without the MBean and meters that are scraped every second",
                5,
                List.of(
                        new Entry("observed", COMPETING, new Drain(load, setup, Drain.Place.HERE)),
                        new Entry("unobserved", COMPETING, new Drain(load, setup.unobserved(), Drain.Place.HERE))),
                List.of(Goal.rate("observed", 0.97, "unobserved")));
    }
}
