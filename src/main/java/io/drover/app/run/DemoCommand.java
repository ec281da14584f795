package io.drover.app.run;

import io.drover.app.Brokers;
import io.drover.app.Key;
import io.drover.app.Settings;
import io.drover.app.StopSignal;
import io.drover.app.UserError;
import io.drover.examples.ShipmentRoutes;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code drover demo}. It has a home of its own, so no setting or variable can point it at a real broker. */
@Command(
        description = "Runs the shipped routes on a temporary broker with generated work, and shows who did what.",
        footerHeading = "%nExamples:%n",
        footer = {"  drover demo", "  drover demo --count 10000"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DemoCommand implements Callable<Integer> {
    private static final int MAX_COUNT = 20_000;
    private static final List<String> ROUTE_FILES = List.of("routes/orders.camel.yaml", "routes/ledger.camel.yaml");

    @Option(names = "--count", paramLabel = "N", description = "The number of orders, and of payments. Default: 2000.")
    private int count = 2_000;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException, JMSException {
        if (count < 2 || count > MAX_COUNT) {
            throw new ParameterException(
                    spec.commandLine(), "--count is " + count + ", but must be from 2 to " + MAX_COUNT);
        }
        spec.commandLine().getErr().println("Starting a temporary broker and the shipped routes...");
        Path home = Files.createTempDirectory("drover-demo");
        StopSignal signal = new StopSignal(10, Thread.currentThread()::interrupt);
        try (signal) {
            try {
                run(furnish(home));
            } catch (InterruptedException e) {
                throw new UserError("interrupted.", e);
            } finally {
                FileSystemUtils.deleteRecursively(home);
            }
        }
        return 0;
    }

    private void run(Settings settings) throws JMSException, InterruptedException {
        try (Instance instance = new Instance(settings);
                Connection connection = Brokers.connect(settings)) {
            Demo demo = new Demo(instance.context(), connection, count);
            demo.work(spec.commandLine().getErr());
            if (!demo.report(spec.commandLine().getOut())) {
                throw new UserError("the results above are wrong.");
            }
        }
    }

    private static Settings furnish(Path home) throws IOException {
        Files.createDirectory(home.resolve("routes"));
        for (String file : ROUTE_FILES) {
            try (InputStream shipped = DemoCommand.class.getResourceAsStream("shipped/" + file)) {
                Files.copy(shipped, home.resolve(file));
            }
        }
        Path config = Files.write(
                home.resolve("demo.properties"),
                List.of(
                        "camel.main.routesBuilderClasses=" + ShipmentRoutes.class.getName(),
                        "camel.main.jmxEnabled=false"));
        return Settings.load(home, config, Map.of())
                .with(Key.EMBEDDED_PORT, "0")
                .with(Key.HTTP_ENABLED, "false")
                .with(Key.ROUTES_WATCH, "false");
    }
}
