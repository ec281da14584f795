package io.drover.app.run;

import io.drover.app.Brokers;
import io.drover.app.EmbeddedBroker;
import io.drover.app.Key;
import io.drover.app.Settings;
import io.drover.app.UserError;
import io.drover.app.control.ControlServer;
import io.drover.app.routes.RouteSet;
import io.drover.app.routes.RouteWatcher;
import io.drover.app.routes.Validation;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import javax.management.MBeanServer;
import javax.net.ssl.SSLHandshakeException;
import org.apache.camel.CamelContext;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running Drover: broker, HTTP server, routes and their watcher. They stop in the reverse of that order. */
final class Instance implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Instance.class);

    private final Settings settings;
    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private final CompletableFuture<Optional<EmbeddedBroker>> broker;
    private final Main main;
    private volatile @Nullable RouteWatcher watcher;

    /** @throws UserError if a setting, a route, a port or the broker is at fault */
    Instance(Settings settings) {
        this.settings = settings;
        // These and Camel are all slow to load, so they do it side by side.
        CompletableFuture<RouteSet> files = aside(() -> RouteSet.read(settings));
        broker = aside(this::prepareBroker);
        started.push(
                () -> broker.exceptionally(failure -> Optional.empty()).join().ifPresent(EmbeddedBroker::close));
        try {
            CamelSetup camel = CamelSetup.live(settings);
            main = camel.main();
            Supplier<Object> mbeans = ManagementFactory::getPlatformMBeanServer;
            context().getRegistry().bind("droverMBeanServer", MBeanServer.class, mbeans);
            start(camel, result(files));
        } catch (RuntimeException | LinkageError e) {
            close();
            throw e;
        }
    }

    private void start(CamelSetup camel, RouteSet files) {
        started.push(camel.jms());
        embeddedBroker().ifPresent(embedded -> {
            camel.jms().useBroker(embedded.url());
            embedded.onStop(main::completed);
        });
        if (settings.flag(Key.HTTP_ENABLED)) {
            started.push(
                    ControlServer.start(context(), settings, () -> verdict().problems()));
        }
        started.push(this::stopRoutes);
        Validation validated = Validation.of(context(), files);
        try {
            main.start();
        } catch (RuntimeException e) {
            throw validated.explain(e);
        }
        if (settings.flag(Key.ROUTES_WATCH)) {
            RouteWatcher watching = new RouteWatcher(settings, validated, () -> CamelSetup.trial(settings));
            watcher = watching;
            started.push(watching);
            main.addMainListener(new MainListenerSupport() {
                @Override
                public void beforeStop(BaseMainSupport stopping) {
                    watching.close();
                }
            });
            watching.start();
        }
    }

    /** Starts the embedded broker, or tries the configured one. Routes wait for one that is down, but not for a fix. */
    private Optional<EmbeddedBroker> prepareBroker() {
        if (settings.optional(Key.BROKER_URL).isEmpty()) {
            return Optional.of(EmbeddedBroker.start(settings));
        }
        try {
            Brokers.connect(settings).close();
        } catch (UserError | JMSException e) {
            if (UserError.causedBy(e, JMSSecurityException.class)
                    || UserError.causedBy(e, SSLHandshakeException.class)) {
                throw new UserError(String.valueOf(e.getMessage()), e);
            }
            LOG.debug("The broker is not there yet; each route says so and keeps trying", e);
        }
        return Optional.empty();
    }

    Optional<EmbeddedBroker> embeddedBroker() {
        return result(broker);
    }

    private static <T> CompletableFuture<T> aside(Supplier<T> job) {
        return CompletableFuture.supplyAsync(job, task -> new Thread(task, "drover-start").start());
    }

    private static <T> T result(CompletableFuture<T> job) {
        try {
            return job.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof UserError mistake ? mistake : e;
        }
    }

    CamelContext context() {
        return main.getCamelContext();
    }

    RouteWatcher.Verdict verdict() {
        RouteWatcher watching = watcher;
        return watching == null ? RouteWatcher.Verdict.AS_STARTED : watching.verdict();
    }

    /** Returns after {@code stop} completes, or when one of camel-main's duration limits is reached. */
    void runUntil(CompletionStage<?> stop) throws Exception {
        stop.thenRun(main::completed);
        main.run();
        embeddedBroker().ifPresent(EmbeddedBroker::checkRunning);
    }

    private void stopRoutes() {
        main.stop();
        // A message that outlasts the drain may be the one that called System.exit.
        if (context().getInflightRepository().size() > 0) {
            embeddedBroker().ifPresent(EmbeddedBroker::keepDeliveryCounts);
        }
    }

    @Override
    public void close() {
        while (!started.isEmpty()) {
            try {
                started.pop().close();
            } catch (Exception e) {
                LOG.warn("A part did not stop cleanly: {}", UserError.reason(e));
            }
        }
    }
}
