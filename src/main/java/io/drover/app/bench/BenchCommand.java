package io.drover.app.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.drover.app.Brokers;
import io.drover.app.HomeOption;
import io.drover.app.StopSignal;
import io.drover.app.Table;
import io.drover.app.UserError;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code drover bench}. */
@Command(
        name = "bench",
        sortOptions = false,
        description = {
            "Measures Drover beside stock Camel and raw JMS, and checks every output.",
            "A missed goal is reported; only a wrong output or a run that fails exits with 1."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  drover bench",
            "  drover bench fast --contenders competing,tuned --rounds 1 --prefetch 1000",
            "  drover bench shapes --broker tcp://broker:61616 --json",
            "  drover bench --sweep --handler-time 20 --svg sweep.svg"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the spec.
public final class BenchCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Spec
    private CommandSpec spec;

    @Mixin
    private Selection selection = new Selection();

    @Option(
            names = "--broker",
            paramLabel = "URL",
            description = "Use this ActiveMQ broker, on queues named drover.bench.* that are removed afterwards, with"
                    + " the credentials and TLS stores of the settings. Default: a temporary broker in a child JVM.")
    private @Nullable String brokerUrl;

    @Option(names = "--json", description = "Print JSON, and send the tables to standard error.")
    private boolean json;

    @Option(names = "--list", description = "List the workloads and run nothing.")
    private boolean list;

    @Option(names = "--svg", paramLabel = "FILE", description = "With --sweep: write the chart here.")
    private @Nullable Path chart;

    @Mixin
    private HomeOption home = new HomeOption();

    @Override
    public Integer call() throws IOException, InterruptedException, JMSException {
        PrintWriter out = spec.commandLine().getOut();
        List<Workload> workloads = selection.workloads();
        if (list) {
            Table table = new Table("workload", "group", "what it measures");
            Catalog.groups(selection.choices())
                    .forEach((group, members) -> members.forEach(one -> table.row(one.name(), group, one.about())));
            table.print(out);
            return 0;
        }
        verifyChart();
        Address given = givenBroker();
        String broker = given == null ? "temporary, persistent, in a child JVM" : given.toString();
        PrintWriter tables = json ? spec.commandLine().getErr() : out;
        tables.println("Java " + Runtime.version() + ", " + Runtime.getRuntime().availableProcessors()
                + " processors, broker: " + broker);
        List<Result> results = measure(workloads, given, tables);
        ObjectNode document = Json.of(broker, results);
        Sweep sweep = selection.sweep();
        if (sweep != null) {
            conclude(sweep, sweep.points(results.get(0)), document, tables);
        }
        if (json) {
            out.println(document.toPrettyString());
        }
        return results.stream().allMatch(result -> result.failures().isEmpty()) ? 0 : 1;
    }

    /** Better to hear of a wrong path now than after the sweep. */
    private void verifyChart() {
        if (chart == null) {
            return;
        }
        selection.require(selection.sweep() != null, "--svg needs --sweep");
        Path folder = Objects.requireNonNullElse(chart.toAbsolutePath().getParent(), chart);
        if (Files.isDirectory(chart) || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new UserError("cannot write the chart to " + chart + ". Give --svg a file in a writable folder.");
        }
    }

    /** The settings' own broker URL is never used: nobody should load a live broker without naming it. */
    private @Nullable Address givenBroker() throws JMSException {
        if (brokerUrl == null) {
            return null;
        }
        selection.require(!brokerUrl.isBlank(), "--broker is empty, but must be a URL such as tcp://broker:61616");
        Address address = Address.of(brokerUrl, home.settings());
        Brokers.connect(address.settings()).close();
        return address;
    }

    private List<Result> measure(List<Workload> workloads, @Nullable Address given, PrintWriter tables)
            throws IOException, InterruptedException {
        PrintWriter err = spec.commandLine().getErr();
        List<Result> results = new ArrayList<>();
        StopSignal signal = new StopSignal(PATIENCE.toSeconds(), Thread.currentThread()::interrupt);
        try (signal;
                Rig rig = new Rig(given)) {
            try {
                Runner runner = new Runner(rig, err, PATIENCE);
                for (Workload workload : workloads) {
                    Result result = runner.run(workload, selection.rounds(workload));
                    Tables.print(result, tables);
                    results.add(result);
                }
            } catch (InterruptedException e) {
                throw new UserError("the bench was stopped.", e);
            } finally {
                rig.leftBehind().forEach(stem -> err.println("Could not remove the queues named *" + stem + ".*"));
            }
        }
        return results;
    }

    private void conclude(Sweep sweep, List<Sweep.Point> points, ObjectNode document, PrintWriter tables)
            throws IOException {
        if (points.isEmpty()) {
            return;
        }
        tables.println(Sweep.advice(points));
        document.put("knee", Sweep.knee(points).map(Sweep.Point::consumers).orElse(null));
        if (chart != null) {
            Files.writeString(chart, SweepChart.of(sweep, points));
        }
    }
}
