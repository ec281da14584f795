package io.drover.failure;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.delivery.Envelope;
import io.drover.provider.Link;
import io.drover.provider.Received;
import io.drover.provider.Source;
import io.drover.provider.Subscription;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Returns the copies in one retry queue to the route's queue as they come due. All in a queue share one delay, so they
 * come due in order and only the first has to be watched.
 */
final class RetryMover implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(RetryMover.class);
    private static final int MOST_FETCHED = 128;
    private static final int BYTES_FETCHED = 2 << 20;

    private final RouteParts parts;
    private final Gate gate;
    private final Copies copies;
    private final Duration delay;
    private final String queue;
    private boolean forbidden;

    RetryMover(RouteParts parts, Copies copies, Duration delay) {
        this.parts = parts;
        this.gate = parts.gate();
        this.copies = copies;
        this.delay = delay;
        this.queue = RetryDelays.queue(delay, parts.source().name());
    }

    @Override
    public void run() {
        gate.persist(() -> true, () -> {
            gate.await(() -> !gate.paused() || gate.stopping(), Long.MAX_VALUE);
            return gate.paused() || (parts.links().use(0, this::serve) && !forbidden);
        });
    }

    private void serve(Link link) throws JMSException {
        try (Subscription subscription = link.subscribe(Source.of(queue), 1)) {
            forbidden = false;
            move(subscription);
        } catch (JMSSecurityException e) {
            // The connection is shared with consumers, whose work is sound.
            if (!forbidden) {
                LOG.warn(
                        "Route \"{}\" may not read {}, and will keep trying: {}",
                        parts.routeId(),
                        queue,
                        e.getMessage());
            }
            forbidden = true;
        }
    }

    private void move(Subscription subscription) throws JMSException {
        List<Received> moved = new ArrayList<>();
        while (!gate.paused()) {
            Received received = subscription.receive(moved.isEmpty() ? SECONDS.toNanos(5) : 0);
            if (received == null) {
                commit(subscription, moved);
                continue;
            }
            subscription.prefetch(Math.max(1, Math.min(MOST_FETCHED, BYTES_FETCHED / Math.max(1, received.bytes()))));
            long wait = MILLISECONDS.toNanos(millisUntilDue(received.message()));
            if (wait > 0) {
                commit(subscription, moved);
                if (!waitOut(subscription, wait)) {
                    return;
                }
            }
            subscription.send(copies.due(Envelope.open(received), subscription.session()), received.redelivered());
            moved.add(received);
            if (moved.size() >= MOST_FETCHED / 2 || !parts.provider().settlesLate()) {
                commit(subscription, moved);
            }
        }
        commit(subscription, moved);
    }

    /** Waits in turns, since a lost connection gives the copy back and must be replaced. */
    private boolean waitOut(Subscription subscription, long nanos) throws JMSException {
        long due = System.nanoTime() + nanos;
        for (long left = nanos; left > 0; left = due - System.nanoTime()) {
            if (gate.await(gate::paused, Math.min(left, SECONDS.toNanos(1)))) {
                return false;
            }
            subscription.link().check();
        }
        return true;
    }

    /** A forged or skewed due time can't hold the queue for longer than its delay. */
    private long millisUntilDue(Message copy) throws JMSException {
        long now = System.currentTimeMillis();
        return copy.getObjectProperty(Copies.DUE_AT) instanceof Long dueAt && dueAt > now
                ? Math.min(dueAt - now, delay.toMillis())
                : 0;
    }

    private static void commit(Subscription subscription, List<Received> moved) throws JMSException {
        if (!moved.isEmpty()) {
            Subscription.await(subscription.commit(moved));
            moved.clear();
        }
    }
}
