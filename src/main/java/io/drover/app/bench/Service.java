package io.drover.app.bench;

import io.drover.app.Drover;
import io.drover.app.Key;
import io.drover.app.bench.Workload.Entry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The workloads that look at {@code drover run} as a process: how soon it works, and what it costs when it doesn't. */
final class Service {
    private static final Load ONE_MESSAGE = Catalog.FAST.withMessages(1);

    /** The JIT compiler is still busy with start-up code for a while after the first message. */
    private static final Duration SETTLING = Duration.ofSeconds(20);

    private static final Duration IDLING = Duration.ofSeconds(20);

    /** With these, Drover has what plain camel-main has: one connection, and no console or meters. */
    private static final Setup BARE = Setup.of(Contender.COMPETING).withOptions("&connections=1");

    private static final String NO_CONSOLE = Key.HTTP_ENABLED.property() + "=false";

    /** Measures a service that has handled its first message. */
    private interface Probe {
        Sample of(Shell shell, Jvm service, double secondsToFirst) throws Exception;
    }

    private Service() {}

    static List<Workload> all() {
        return List.of(start(), idle());
    }

    private static Workload start() {
        Probe started = (shell, service, seconds) -> took(seconds);
        Probe status = (shell, service, seconds) -> {
            shell.pause(SETTLING);
            return took(shell.time(Drover.class, "status"));
        };
        Trial help = rig -> took(new Shell(rig).time(Drover.class, "--help"));
        return new Workload(
                "start",
                "from starting a JVM to its first output, or to a command's end, with the broker already running",
                15,
                List.of(
                        new Entry("drover run", Contender.COMPETING, rig -> run(rig, Contender.COMPETING, started)),
                        new Entry("camel-main", Contender.STOCK, rig -> run(rig, Contender.STOCK, started)),
                        new Entry("drover run, bare", Contender.COMPETING, rig -> run(rig, BARE, NO_CONSOLE, started)),
                        new Entry("drover status", null, rig -> run(rig, Contender.COMPETING, status), true),
                        new Entry("drover --help", null, help)),
                List.of(Goal.atMost("drover run", Metric.SECONDS, 1, "camel-main")));
    }

    private static Workload idle() {
        List<Entry> entries = Stream.of(Contender.COMPETING, Contender.DISPATCHER)
                .map(contender -> new Entry(contender.label(), contender, rig -> run(rig, contender, Service::cost)))
                .toList();
        return new Workload(
                "idle",
                "the CPU that drover run takes with 8 threads on an empty queue",
                1,
                entries,
                entries.stream()
                        .map(entry -> Goal.atMost(entry.label(), Metric.CPU, 1))
                        .toList());
    }

    private static Sample took(double seconds) {
        return Sample.of(0).with(Metric.SECONDS, seconds);
    }

    private static Sample cost(Shell shell, Jvm service, double secondsToFirst) throws InterruptedException {
        shell.pause(SETTLING);
        Duration before = service.cpuTime();
        shell.pause(IDLING);
        Duration spent = service.cpuTime().minus(before);
        return Sample.of(0).with(Metric.CPU, 100.0 * spent.toNanos() / IDLING.toNanos());
    }

    private static Sample run(Rig rig, Contender contender, Probe probe) throws Exception {
        return run(rig, Setup.of(contender), "", probe);
    }

    private static Sample run(Rig rig, Setup setup, String settings, Probe probe) throws Exception {
        Shell shell = new Shell(rig);
        Path config = Files.createDirectory(shell.home().resolve("config"));
        Files.writeString(config.resolve("application.properties"), settings);
        try (Rig.Lease lease = rig.lease()) {
            Job job = new Job(rig.broker(), lease.queues(), ONE_MESSAGE, setup);
            Path routes = Files.createDirectory(shell.home().resolve("routes"));
            Files.writeString(routes.resolve("bench.camel.yaml"), RouteText.yaml(job, false));
            Sender.ofInput(lease.connection(), job).sendAll(rig::progress);
            CountDownLatch output = new CountDownLatch(1);
            Receiver receiver =
                    new Receiver(lease.connection(), job.queues().output(), ONE_MESSAGE, number -> output.countDown());
            long start = Time.now();
            try (Jvm service =
                    setup.contender().drover() ? shell.serve(Drover.class, "run") : shell.serve(PlainCamel.class)) {
                while (!output.await(200, TimeUnit.MILLISECONDS)) {
                    if (service.succeeded(0)) {
                        throw new RunFailure("the service ended without an output");
                    }
                }
                rig.progress();
                Sample sample = probe.of(shell, service, Time.secondsSince(start));
                receiver.verify();
                return sample;
            }
        }
    }
}
