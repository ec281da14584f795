package io.drover.dispatch;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.RouteStatus;
import io.drover.delivery.Intake;
import io.drover.failure.Attempts;
import io.drover.failure.Gate;
import io.drover.failure.RouteParts;
import io.drover.observe.Lane;
import io.drover.provider.Link;
import io.drover.provider.Subscription;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one subscription of a {@code dispatcher:} route, and its performers. The client coordinates. */
public final class DispatcherIntake implements Intake {
    private static final Logger LOG = LoggerFactory.getLogger(DispatcherIntake.class);
    private static final int KEYS_SHOWN = 10;
    private static final long STILL = SECONDS.toNanos(1);

    private final RouteParts parts;
    private final Attempts attempts;
    private final @Nullable Keys keys;
    private final Tuning tuning;
    private final Performers performers;
    private volatile @Nullable Epoch current;
    private volatile String blockingKey = "";

    /**
     * The settings of a dispatcher.
     *
     * @param window the most messages held, or 0 to choose it
     * @param commitBatch the most messages in a transaction
     * @param byteBudget for all held messages together
     */
    public record Tuning(int window, int commitBatch, long byteBudget) {}

    public DispatcherIntake(RouteParts parts, Attempts attempts, @Nullable Keys keys, Tuning tuning) {
        this.parts = parts;
        this.attempts = attempts;
        this.keys = keys;
        this.tuning = tuning;
        this.performers = new Performers(parts, attempts, keys != null);
    }

    @Override
    public void start() {
        Gate gate = parts.gate();
        parts.crew().spawn("dispatcher", () -> {
            performers.start();
            gate.persist(() -> true, () -> {
                gate.await(() -> gate.access() != Gate.Access.CLOSED || gate.stopping(), Long.MAX_VALUE);
                return gate.access() == Gate.Access.CLOSED || parts.links().use(0, this::serve);
            });
        });
    }

    private void serve(Link link) throws JMSException {
        try (Subscription subscription = link.subscribe(parts.source(), 1)) {
            parts.links().subscribed();
            Epoch epoch =
                    new Epoch(subscription, new Window(tuning.byteBudget()), parts.settlement(), tuning.commitBatch());
            parts.crew().spawn("committer", epoch::commitUntilOver);
            try {
                current = epoch;
                performers.switchTo(epoch);
                new Dispatcher(parts, attempts, keys, tuning.window(), performers, epoch).run(this::watchForBlockage);
            } finally {
                performers.switchTo(null);
                epoch.end();
                current = null;
                blockingKey = "";
            }
        }
    }

    /** Called about once a second. */
    private void watchForBlockage(boolean windowFull) {
        String blocking = keys == null || !windowFull
                ? ""
                : performers.longest(1).stream()
                        .filter(backlog -> backlog.stillNanos() > STILL && backlog.size() * 2 > held())
                        .map(backlog -> backlog.key().replaceAll("\\p{Cc}", " "))
                        .findFirst()
                        .orElse("");
        if (!blocking.isEmpty() && !blocking.equals(blockingKey)) {
            LOG.warn(
                    "Route \"{}\": key \"{}\" is making no progress and its backlog fills the window; other keys wait until it moves",
                    parts.routeId(),
                    blocking);
        }
        blockingKey = blocking;
    }

    @Override
    public void scale(int min, int max) {
        performers.resize(max);
    }

    @Override
    public int held() {
        Epoch epoch = current;
        return epoch == null ? 0 : epoch.window().held() + epoch.subscription().buffered();
    }

    @Override
    public int unsettled() {
        Epoch epoch = current;
        return epoch == null ? 0 : epoch.unsettled();
    }

    @Override
    public List<Lane> lanes() {
        return performers.lanes();
    }

    @Override
    public List<RouteStatus.Key> keys() {
        if (keys == null) {
            return List.of();
        }
        List<RouteStatus.Key> shown = new ArrayList<>();
        for (KeyScheduler.Backlog backlog : performers.longest(KEYS_SHOWN)) {
            boolean blocking = shown.isEmpty() && !blockingKey.isEmpty();
            shown.add(new RouteStatus.Key(backlog.key(), backlog.size(), backlog.waiting(), blocking));
        }
        return shown;
    }

    @Override
    public String remark() {
        String key = blockingKey;
        return key.isEmpty() ? "" : "key \"" + key + "\" is making no progress and its backlog fills the window";
    }
}
