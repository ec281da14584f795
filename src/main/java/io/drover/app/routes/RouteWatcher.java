package io.drover.app.routes;

import io.drover.app.Settings;
import io.drover.app.UserError;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the routes folder and applies edits. The folder changes as a whole or not at all: a route that is being moved
 * into a file with a mistake must not vanish from the file that it left.
 */
public final class RouteWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RouteWatcher.class);
    private static final long POLL_MILLIS = 250;

    private final Settings settings;
    private final Supplier<CamelContext> trialContexts;
    private final LiveRoutes live;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final Thread thread = new Thread(this::watch, "drover-reload");
    private volatile List<String> problems = List.of();

    /** @param trialContexts makes contexts configured like the live one, which are never started */
    public RouteWatcher(Settings settings, Validation running, Supplier<CamelContext> trialContexts) {
        this.settings = settings;
        this.trialContexts = trialContexts;
        this.live = new LiveRoutes(running.context(), running.files());
    }

    public void start() {
        thread.setDaemon(true);
        thread.start();
    }

    /** Returns why the folder's present content isn't running; empty when it is. */
    public List<String> problems() {
        return problems;
    }

    private void watch() {
        RouteFolder judged = live.lastGood().folder();
        RouteFolder previous = judged;
        try {
            while (!closing.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                RouteFolder current = RouteFolder.read(settings);
                // The same on two looks, so that a save or a rename in progress is not taken for an edit.
                if (current.equals(previous) && !current.equals(judged)) {
                    judged = current;
                    reload(current);
                }
                previous = current;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void reload(RouteFolder folder) {
        try {
            RouteSet edited = new RouteSet(folder);
            edited.checkCanReplace(live.lastGood());
            List<String> done;
            try (CamelContext trial = trialContexts.get()) {
                done = live.apply(Validation.of(trial, edited));
            }
            problems = List.of();
            LOG.info("Edit applied: {}", done.isEmpty() ? "no route changed" : String.join(", ", done));
        } catch (Exception | LinkageError | StackOverflowError e) {
            // A user's class can fail in any way, and the next edit must still be seen.
            problems = (e instanceof UserError ? String.valueOf(e.getMessage()) : e.toString())
                    .lines()
                    .toList();
            LOG.error("Edit refused, and the last good routes stay: {}", String.join(" | ", problems));
        }
    }

    /** Waits for an edit that is being applied. */
    @Override
    public void close() {
        closing.countDown();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
