package io.drover.app.run;

import io.drover.app.Brokers;
import io.drover.app.EmbeddedBroker;
import io.drover.app.HomeOption;
import io.drover.app.Key;
import io.drover.app.Logging;
import io.drover.app.Settings;
import io.drover.app.StopSignal;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Route;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code drover run}. */
@Command(
        description = {
            "Runs the routes in routes/ and the Java routes that the settings name, and applies edits to the files.",
            "Without drover.broker.url it starts a broker of its own. Ctrl-C finishes started work and stops."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  drover run", "  DROVER_BROKER_URL=tcp://127.0.0.1:61616 drover run --home /srv/worker-2"})
public final class RunCommand implements Callable<Integer> {
    @Mixin
    private HomeOption home = new HomeOption();

    @Override
    public Integer call() throws Exception {
        Settings settings = home.settings();
        Logging.enable(settings);
        Logger log = LoggerFactory.getLogger("Drover");
        CompletableFuture<Boolean> stop = new CompletableFuture<>();
        // Camel's shutdown timeout limits the drain.
        StopSignal signal = new StopSignal(Long.MAX_VALUE, () -> {
            log.info("Stopping once started work is finished");
            stop.complete(true);
        });
        try (signal) {
            try (Instance instance = new Instance(settings)) {
                List<String> ids = instance.context().getRoutes().stream()
                        .map(Route::getRouteId)
                        .toList();
                String broker = instance.embeddedBroker()
                        .map(EmbeddedBroker::url)
                        .map(url -> "the embedded broker at " + url)
                        .orElse("the broker at " + Brokers.redact(settings.text(Key.BROKER_URL)));
                log.info("Running {} on {}", ids.isEmpty() ? "no routes yet" : String.join(", ", ids), broker);
                instance.runUntil(stop);
            }
            log.info("Stopped");
        }
        return 0;
    }
}
