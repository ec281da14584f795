package io.drover.app.control;

import io.drover.RouteStatus;
import io.drover.app.Brokers;
import io.drover.app.Settings;
import io.drover.app.UserError;
import io.drover.app.remote.QueueStatistics;
import io.drover.app.remote.QueueStatistics.Size;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.transport.DefaultTransportListener;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the broker for the routes' queue depths on a thread of its own, so that a silent broker delays no answer. */
final class DepthWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DepthWatcher.class);
    private static final long STALE_MILLIS = 15_000;

    /** @param at when they were read, by {@link Monitor#now} */
    record Depths(long at, long queue, long retry, long dead) {}

    private final Settings settings;
    private final Supplier<List<RouteStatus>> routes;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Monitor.daemons("drover-depths"));
    private volatile CompletableFuture<?> reading = CompletableFuture.completedFuture(true);
    private volatile Map<String, Depths> depths = Map.of();
    private volatile String trouble = "not connected yet";
    private volatile @Nullable ActiveMQConnection connection;
    private @Nullable QueueStatistics statistics;

    DepthWatcher(Settings settings, Supplier<List<RouteStatus>> routes) {
        this.settings = settings;
        this.routes = routes;
    }

    /** Starts a reading unless one is under way. */
    synchronized void refreshLater() {
        if (reading.isDone() && !thread.isShutdown()) {
            reading = CompletableFuture.runAsync(this::read, thread);
        }
    }

    /** Waits a moment for a new reading. */
    void freshen() {
        refreshLater();
        reading.thenApply(done -> true)
                .completeOnTimeout(false, 500, TimeUnit.MILLISECONDS)
                .join();
    }

    /** Returns null while the depths are unknown. */
    @Nullable
    Depths of(String routeId) {
        Depths found = depths.get(routeId);
        return found != null && trouble.isEmpty() && Monitor.now() - found.at() < STALE_MILLIS ? found : null;
    }

    /** Returns why there is no connection to the broker, or an empty string. */
    String trouble() {
        return trouble;
    }

    private void read() {
        try {
            ActiveMQConnection current = connection;
            if (current == null || current.isTransportFailed()) {
                connect();
            }
            Map<String, Depths> read = new HashMap<>();
            for (RouteStatus route : routes.get()) {
                // A queue that is missing here belongs to another broker.
                Size queue = statistics == null
                        ? null
                        : statistics.matching(route.queue()).get(route.queue());
                if (statistics != null && queue != null) {
                    long at = Monitor.now();
                    long retry = statistics.matching("RETRY.*." + route.queue()).values().stream()
                            .mapToLong(Size::messages)
                            .sum();
                    long dead = statistics.of(route.deadLetterQueue()).messages();
                    read.put(route.routeId(), new Depths(at, queue.messages(), retry, dead));
                }
            }
            depths = read;
        } catch (JMSException | RuntimeException e) {
            LOG.debug("Queue depths are unknown", e);
            depths = Map.of();
            if (e instanceof UserError) {
                trouble = String.valueOf(e.getMessage());
            }
            disconnect();
        }
    }

    private void connect() throws JMSException {
        disconnect();
        ActiveMQConnection opened = (ActiveMQConnection) Brokers.connect(settings);
        connection = opened;
        trouble = "";
        opened.addTransportListener(new DefaultTransportListener() {
            @Override
            public void onException(IOException lost) {
                transportInterupted();
            }

            @Override
            public void transportInterupted() {
                trouble = "the connection to the broker is lost";
            }

            @Override
            public void transportResumed() {
                trouble = "";
            }
        });
        statistics = QueueStatistics.on(opened).orElse(null);
    }

    private void disconnect() {
        ActiveMQConnection old = connection;
        connection = null;
        if (old != null) {
            try {
                // A polite close waits for a broker that may be gone, and this connection holds nothing.
                old.getTransport().stop();
                old.close();
            } catch (Exception e) {
                LOG.debug("The statistics connection did not close cleanly", e);
            }
        }
    }

    @Override
    public synchronized void close() {
        if (!thread.isShutdown()) {
            disconnect(); // Ends a reading that waits for the broker.
            thread.execute(this::disconnect); // In case that reading was just connecting.
            thread.shutdown();
        }
    }
}
