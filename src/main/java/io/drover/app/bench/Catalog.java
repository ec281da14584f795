package io.drover.app.bench;

import static io.drover.app.bench.Contender.COMPETING;
import static io.drover.app.bench.Contender.DISPATCHER;
import static io.drover.app.bench.Contest.Aim.ofLimit;
import static io.drover.app.bench.Contest.Aim.timesTuned;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every workload, with its size and its goals. Sizes make a timed run last a few seconds on two cores. */
final class Catalog {
    static final String DEFAULT_GROUP = "default";
    static final Load FAST = Load.of(40_000, 8, Work.NONE);

    private final Choices choices;

    private Catalog(Choices choices) {
        this.choices = choices;
    }

    /** Returns the workloads by group, in the order in which they run. */
    static Map<String, List<Workload>> groups(Choices choices) {
        Catalog catalog = new Catalog(choices);
        Map<String, List<Workload>> groups = new LinkedHashMap<>();
        groups.put(DEFAULT_GROUP, catalog.usual());
        groups.put("shapes", catalog.shapes());
        groups.put("conditions", new Conditions(choices).all(catalog.remote()));
        groups.put("scale", new Scale(choices).all());
        groups.put("steering", Steering.all(choices));
        groups.put("commands", new QueueCommands(FAST.withMessages(choices.messages(100_000))).all());
        groups.put("service", Service.all());
        return groups;
    }

    private List<Workload> usual() {
        return List.of(
                // Long enough to take in one of the store's checkpoints, which would otherwise decide a round.
                new Contest(choices, FAST.withMessages(100_000))
                        .drover(COMPETING, timesTuned(3).orNearLimit())
                        .drover(DISPATCHER, timesTuned(2.5))
                        .stock(0.008)
                        .tuned(0.3)
                        .raw()
                        .named("fast", "a handler that does nothing, 8 threads", 3),
                new Contest(choices, Load.of(8_000, 16, Work.uneven(2, 250)))
                        .drover(COMPETING, timesTuned(1))
                        .drover(DISPATCHER, ofLimit(0.9))
                        .stock(0.1)
                        .tuned(1)
                        .named("uneven", "2 ms, but 250 ms for 2% of the messages, 16 threads", 2),
                new Contest(choices, Load.of(400, 16, Work.steady(100)))
                        .drover(COMPETING, timesTuned(1))
                        .drover(DISPATCHER)
                        .stock(0.4)
                        .tuned(1)
                        .named("slow", "100 ms each, a short backlog, 16 threads", 1),
                new Contest(choices, Load.of(20_000, 32, Work.uneven(3, 100)).withKeys(1000))
                        .drover(DISPATCHER, timesTuned(2), ofLimit(0.85))
                        .stock(0.04)
                        .tuned(1)
                        .named("keyed", "in order over 1,000 Zipf keys, 3 ms, but 100 ms for 2%, 32 threads", 2),
                new Contest(choices, Load.of(60_000, 8, Work.failing(1)))
                        .drover(COMPETING, timesTuned(2))
                        .drover(DISPATCHER)
                        .stock(0.01)
                        .tuned(1)
                        .named("failing", "1 ms, and 1% fail once and are retried after 1 s, 8 threads", 2));
    }

    private List<Workload> shapes() {
        return List.of(
                shape("body-100b", "100-byte bodies", FAST.withBodyBytes(100), 0.3),
                shape("body-10k", "10 KiB bodies", FAST.withBodyBytes(10 << 10).withMessages(15_000), 0.4),
                shape("body-1m", "1 MiB bodies", FAST.withBodyBytes(1 << 20).withMessages(300), 1),
                shape("outputs-0", "no output", FAST.withOutputs(0).withMessages(50_000), 0.3),
                shape("outputs-10", "10 outputs a message", FAST.withOutputs(10).withMessages(5_000), 0.5),
                shape("non-persistent", "non-persistent messages", FAST.nonPersistent(), 0.5),
                shape("consumers-1", "1 consumer", Load.of(30_000, 1, Work.NONE), 0.15),
                shape("consumers-64", "64 consumers", Load.of(30_000, 64, Work.NONE), 0.4),
                shape("consumers-512", "512 consumers", Load.of(30_000, 512, Work.NONE), 0.4));
    }

    private Workload shape(String name, String difference, Load load, double tunedPart) {
        Contest contest = new Contest(choices, load)
                .drover(COMPETING, timesTuned(1), ofLimit(0.9))
                .drover(DISPATCHER, timesTuned(1), ofLimit(0.9))
                .tuned(tunedPart)
                .raw();
        if (load.threads() > 1) {
            contest.raw(Setup.Raw.ONE_SESSION).raw(Setup.Raw.EVERY_CONSUMER);
        }
        return contest.named(name, "as fast, with " + difference, 1);
    }

    private Workload remote() {
        return new Contest(choices, FAST, new Drain.Place(0, Duration.ofMillis(2), Duration.ZERO))
                .drover(COMPETING, timesTuned(10))
                .drover(DISPATCHER)
                .tuned(0.1)
                .raw()
                .named("remote", "as fast, with the broker 2 ms away in each direction", 1);
    }
}
