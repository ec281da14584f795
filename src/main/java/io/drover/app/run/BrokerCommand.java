package io.drover.app.run;

import io.drover.app.EmbeddedBroker;
import io.drover.app.HomeOption;
import io.drover.app.Key;
import io.drover.app.Logging;
import io.drover.app.Settings;
import io.drover.app.StopSignal;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code drover broker}. */
@Command(
        description = "Runs only the embedded broker, for several workers to share, and prints its URL.",
        footerHeading = "%nExamples:%n",
        footer = {"  drover broker", "  drover broker --port 0 --home /srv/broker"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class BrokerCommand implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "PORT", description = "Default: drover.embedded.port. 0 takes a free one.")
    private @Nullable Integer port;

    @Mixin
    private HomeOption home;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        Settings settings = port == null ? home.settings() : home.settings().with(Key.EMBEDDED_PORT, port.toString());
        Logging.enable(settings);
        CountDownLatch stop = new CountDownLatch(1);
        StopSignal signal = new StopSignal(Long.MAX_VALUE, stop::countDown);
        try (signal;
                EmbeddedBroker broker = EmbeddedBroker.start(settings)) {
            broker.onStop(stop::countDown);
            LoggerFactory.getLogger("Drover")
                    .info(
                            "The broker stores its messages in {}. Workers join with {}={}",
                            settings.path(Key.DATA_DIR),
                            Key.BROKER_URL.variable(),
                            broker.url());
            spec.commandLine().getOut().println(broker.url());
            stop.await();
            broker.checkRunning();
        }
        return 0;
    }
}
