package io.drover.app.bench;

import static io.drover.app.bench.Contender.COMPETING;
import static io.drover.app.bench.Contender.DISPATCHER;

import io.drover.app.Terminal;
import io.drover.app.bench.Workload.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The workloads with many processes, many threads or many messages. */
final class Scale {
    private final Choices choices;

    Scale(Choices choices) {
        this.choices = choices;
    }

    List<Workload> all() {
        return List.of(processes(), late(), performers(), backlog());
    }

    private Workload processes() {
        List<Entry> entries = new ArrayList<>();
        for (int count : List.of(1, 2, 4)) {
            Load load = Load.of(count * choices.messages(1_600), 8, Work.steady(20));
            Drain drain = new Drain(load, Setup.of(COMPETING), Drain.Place.workers(count));
            entries.add(new Entry(Terminal.count(count, "worker"), COMPETING, drain));
        }
        return new Workload(
                "processes",
                "1, 2 and 4 worker processes of 8 consumers on 20 ms work; the goals are 90% of linear",
                3,
                entries,
                List.of(Goal.rate("2 workers", 1.8, "1 worker"), Goal.rate("4 workers", 3.6, "1 worker")));
    }

    private Workload late() {
        Drain.Place place = new Drain.Place(2, Duration.ZERO, Duration.ofMillis(500));
        return new Contest(choices, Load.of(640, 8, Work.steady(100)), place)
                .drover(COMPETING, entry -> Goal.atLeast(entry, Metric.FAIRNESS, 0.9))
                .named("late", "a second process starts 0.5 s late on a backlog of 100 ms work", 1);
    }

    private Workload performers() {
        return new Contest(choices, Load.of(60_000, 2000, Work.steady(100)))
                .drover(DISPATCHER, Contest.Aim.ofLimit(0.85))
                .named("performers", "2,000 performers on 100 ms work", 1);
    }

    private Workload backlog() {
        List<Entry> entries = new ArrayList<>();
        List<Goal> goals = new ArrayList<>();
        for (Contender contender : List.of(COMPETING, DISPATCHER)) {
            Load load = Load.of(choices.messages(1_000_000), 8, Work.NONE)
                    .withBodyBytes(100)
                    .withKeys(contender == DISPATCHER ? 100_000 : 0);
            Entry small = inSmallHeap(contender, "short", load.withMessages(load.messages() / 10));
            Entry large = inSmallHeap(contender, "long", load);
            entries.addAll(List.of(small, large));
            goals.add(Goal.rate(large.label(), 0.85, small.label()));
        }
        return new Workload(
                "backlog",
                "a long backlog of 100-byte messages against a tenth of it, in a " + Worker.HEAP_MIB
                        + " MiB heap, over 100,000 keys for the dispatcher",
                1,
                entries,
                goals);
    }

    private static Entry inSmallHeap(Contender contender, String length, Load load) {
        Drain drain = new Drain(load, Setup.of(contender), Drain.Place.workers(1));
        return new Entry(contender.label() + " " + length, contender, drain);
    }
}
