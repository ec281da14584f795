package io.drover.app.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.drover.DroverHeaders;
import io.drover.app.Drover;
import io.drover.app.bench.Workload.Entry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The workloads that time the commands which move a queue's messages, against {@link RawTool}. */
record QueueCommands(Load load) {
    private static final String DROVER = "drover";
    private static final double PART_OF_LIMIT = 0.7;

    private interface Pair {
        Sample run(Rig rig, boolean raw) throws Exception;
    }

    List<Workload> all() {
        return List.of(
                workload("lines", "send, then receive", this::lines, Metric.SEND, Metric.RECEIVE),
                workload("dead", "dead list, then dead replay", this::dead, Metric.LIST, Metric.REPLAY));
    }

    private Workload workload(String name, String commands, Pair pair, Metric... metrics) {
        String limit = Contender.LIMIT.label();
        Trial raw = new Trial() {
            /** Every command starts cold, so only the broker can be warmed. */
            @Override
            public void prepare(Rig rig) throws Exception {
                new Drain(load, Setup.of(Contender.LIMIT), Drain.Place.HERE).prepare(rig);
            }

            @Override
            public Sample run(Rig rig) throws Exception {
                return pair.run(rig, true);
            }
        };
        return new Workload(
                name,
                commands + ", each in a new JVM with a " + Shell.HEAP_MIB + " MiB heap",
                1,
                List.of(new Entry(limit, Contender.LIMIT, raw), new Entry(DROVER, null, rig -> pair.run(rig, false))),
                Stream.of(metrics)
                        .map(metric -> new Goal(DROVER, metric, List.of(limit), metric, true, PART_OF_LIMIT, false))
                        .toList());
    }

    private Sample lines(Rig rig, boolean raw) throws Exception {
        Shell shell = new Shell(rig);
        String body = load.body();
        Path sent = Files.write(
                shell.home().resolve("sent.txt"), (Iterable<String>) () -> IntStream.range(0, load.messages())
                        .mapToObj(number -> number + body)
                        .iterator());
        Path received = raw ? shell.home().resolve("received.txt") : shell.output();
        try (Rig.Lease lease = rig.lease()) {
            String queue = lease.queues().input();
            double sending = raw
                    ? shell.time(RawTool.class, "send", queue, sent.toString(), count())
                    : shell.time(Drover.class, "send", queue, sent.toString());
            double receiving = raw
                    ? shell.time(RawTool.class, "receive", queue, received.toString(), count())
                    : shell.time(Drover.class, "receive", queue, "--max", count());
            if (Files.mismatch(sent, received) >= 0) {
                throw new RunFailure("the lines received are not those that were sent");
            }
            lease.verifyEmpty(queue);
            return Sample.of(load.messages())
                    .with(Metric.SEND, load.messages() / sending)
                    .with(Metric.RECEIVE, load.messages() / receiving);
        }
    }

    /** A browser stops short on a long queue, so raw JMS too can see every letter only by taking it and putting it back. */
    private Sample dead(Rig rig, boolean raw) throws Exception {
        Shell shell = new Shell(rig);
        try (Rig.Lease lease = rig.lease()) {
            String source = lease.queues().input();
            String dead = lease.queues().dead();
            Map<String, Object> properties = Map.ofEntries(
                    Map.entry(DroverHeaders.ERROR, "java.lang.IllegalStateException: planned failure"),
                    Map.entry(DroverHeaders.SOURCE_QUEUE, source),
                    Map.entry(DroverHeaders.ROUTE_ID, "bench"),
                    Map.entry(DroverHeaders.ATTEMPT, 4),
                    Map.entry(DroverHeaders.FAILED_AT, System.currentTimeMillis()));
            // With one key, the audit checks the order of the whole queue.
            Load letters = load.withKeys(1);
            new Sender(lease.connection(), dead, letters, Load.KEY_PROPERTY, properties).sendAll(rig::progress);
            double listing = raw ? shell.time(RawTool.class, "move", dead, dead, count()) : list(shell, source);
            double replaying = raw
                    ? shell.time(RawTool.class, "move", dead, source, count())
                    : shell.time(Drover.class, "dead", "replay", source);
            new Receiver(lease.connection(), source, letters, number -> rig.progress()).verify();
            lease.verifyEmpty(dead);
            return Sample.of(load.messages())
                    .with(Metric.LIST, load.messages() / listing)
                    .with(Metric.REPLAY, load.messages() / replaying);
        }
    }

    private double list(Shell shell, String source) throws Exception {
        double seconds = shell.time(Drover.class, "dead", "list", source, "--json");
        long listed = new ObjectMapper()
                .readTree(shell.output().toFile())
                .findPath("total")
                .asLong();
        if (listed != load.messages()) {
            throw new RunFailure("dead list counted " + listed + " of " + load.messages() + " dead letters");
        }
        return seconds;
    }

    private String count() {
        return Integer.toString(load.messages());
    }
}
