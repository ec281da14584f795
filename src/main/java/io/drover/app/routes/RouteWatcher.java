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
    private static final long POLL_MILLIS = 500;
    private static final long SETTLE_MILLIS = 150;

    private final Settings settings;
    private final Supplier<CamelContext> trialContexts;
    private final LiveRoutes live;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final Thread thread = new Thread(this::watch, "drover-reload");
    private volatile Verdict verdict = Verdict.AS_STARTED;

    /**
     * What became of the latest edit.
     *
     * @param edit its number, from 1
     * @param problems why the folder's present content isn't running; empty when it is
     */
    public record Verdict(int edit, List<String> problems) {
        public static final Verdict AS_STARTED = new Verdict(0, List.of());
    }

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

    public Verdict verdict() {
        return verdict;
    }

    private void watch() {
        RouteFolder judged = live.lastGood().folder();
        RouteFolder previous = judged;
        try {
            while (!closing.await(previous.equals(judged) ? POLL_MILLIS : SETTLE_MILLIS, TimeUnit.MILLISECONDS)) {
                RouteFolder current = RouteFolder.read(settings);
                // The same on two looks, so that a save or a rename in progress is not taken for an edit.
                if (current.equals(previous) && !current.equals(judged)) {
                    judged = current;
                    int edit = verdict.edit() + 1;
                    verdict = new Verdict(edit, reload(edit, current));
                }
                previous = current;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private List<String> reload(int edit, RouteFolder folder) {
        try {
            RouteSet edited = new RouteSet(folder);
            edited.checkCanReplace(live.lastGood());
            List<String> done;
            try (CamelContext trial = trialContexts.get()) {
                done = live.apply(Validation.of(trial, edited));
            }
            LOG.info("Edit {} applied: {}", edit, done.isEmpty() ? "no route changed" : String.join(", ", done));
            return List.of();
        } catch (Exception | LinkageError | StackOverflowError e) {
            // A user's class can fail in any way, and the next edit must still be seen.
            List<String> problems = (e instanceof UserError ? String.valueOf(e.getMessage()) : e.toString())
                    .lines()
                    .toList();
            LOG.error("Edit {} refused, and the last good routes stay: {}", edit, String.join(" | ", problems));
            return problems;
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
