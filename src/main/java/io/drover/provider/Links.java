package io.drover.provider;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import jakarta.jms.JMSException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A route's connections, and the one recovery rule: after any transport or commit error, discard the connection with
 * all that is uncommitted on it, and connect again with back-off.
 */
public final class Links {
    private static final Logger LOG = LoggerFactory.getLogger(Links.class);
    private static final long FIRST_BACK_OFF = MILLISECONDS.toNanos(25);
    private static final long LONGEST_BACK_OFF = SECONDS.toNanos(3);
    private static final String NOT_YET = "connecting to the broker";

    private final Provider provider;
    private final String routeId;
    private final List<Slot> slots;
    private final AtomicReference<String> trouble = new AtomicReference<>(NOT_YET);
    private volatile boolean closed;

    /** Work that needs a connection. */
    public interface Task {
        void run(Link link) throws JMSException;
    }

    public Links(Provider provider, String routeId, int connections) {
        this.provider = provider;
        this.routeId = routeId;
        this.slots = IntStream.range(0, connections)
                .mapToObj(index -> new Slot(index == 0))
                .toList();
    }

    /** Returns how long to wait, in nanoseconds, after this many failures in a row. */
    public static long backOff(int failures) {
        return Math.min(LONGEST_BACK_OFF, FIRST_BACK_OFF << Math.min(failures - 1, 16));
    }

    /**
     * Runs a task on the connection that this user shares, connecting first if need be.
     *
     * @return false if it failed; the caller should back off and try again
     */
    public boolean use(int user, Task task) {
        Slot slot = slots.get(user % slots.size());
        Link link = null;
        try {
            link = slot.acquire();
            task.run(link);
            return true;
        } catch (RefusedException e) {
            // Only that session's transaction is affected, so the others on the connection carry on.
            return false;
        } catch (JMSException | RuntimeException | Error e) {
            if (link != null) {
                link.fail(e);
            }
            report(e);
            return false;
        } finally {
            if (link != null) {
                slot.release();
            }
        }
    }

    /** Notes that the route has a subscription again, which ends an outage. */
    public void subscribed() {
        if (!trouble().isEmpty()) {
            String ended = trouble.getAndSet("");
            if (!ended.isEmpty() && !ended.equals(NOT_YET)) {
                LOG.info("Route \"{}\" is connected to its broker", routeId);
            }
        }
    }

    /** Returns why the route has no broker, or an empty string when it has one. */
    public String trouble() {
        return Objects.requireNonNull(trouble.get());
    }

    private void report(Throwable error) {
        String reason = URISupport.sanitizeUri(Objects.requireNonNullElse(error.getMessage(), error.toString()));
        String before = trouble.getAndSet("waiting for the broker: " + reason);
        if (!closed && (before.isEmpty() || before.equals(NOT_YET))) {
            LOG.warn(
                    "Route \"{}\" is waiting for its broker and will keep trying; uncommitted work stays on the queue: {}",
                    routeId,
                    reason);
        }
        LOG.debug("Route \"{}\" lost its connection", routeId, error);
    }

    /** Makes every waiting {@link Subscription#receive} return. */
    public void wake() {
        current().forEach(Link::wake);
    }

    /** Breaks every connection without waiting for the broker. */
    public void abort() {
        closed = true;
        current().forEach(link -> link.fail(new JMSException("the route has stopped")));
    }

    /** Closes each connection once its last user has left it. This waits for the broker, until {@link #abort}. */
    public void closeWhenUnused() {
        closed = true;
        slots.forEach(Slot::tidy);
    }

    private Stream<Link> current() {
        return slots.stream().map(slot -> slot.link).filter(Objects::nonNull);
    }

    /** A place for one connection. The lock makes its users share one attempt to connect. */
    private final class Slot {
        private final ReentrantLock lock = new ReentrantLock();
        private final boolean keepWhenUnused;
        private volatile @Nullable Link link;
        private int users;

        Slot(boolean keepWhenUnused) {
            this.keepWhenUnused = keepWhenUnused;
        }

        Link acquire() throws JMSException {
            lock.lock();
            try {
                Link current = link;
                if (current == null || !current.healthy()) {
                    close();
                    current = connect();
                }
                users++;
                return current;
            } finally {
                lock.unlock();
            }
        }

        private Link connect() throws JMSException {
            refuseWhenClosed();
            Link fresh = provider.open();
            // Published before it starts, so that abort() can end a handshake with a silent broker.
            link = fresh;
            try {
                refuseWhenClosed();
                fresh.start();
                return fresh;
            } catch (JMSException | RuntimeException e) {
                fresh.fail(e);
                close();
                throw e;
            }
        }

        private void refuseWhenClosed() throws JMSException {
            if (closed) {
                throw new JMSException("the route has stopped");
            }
        }

        void release() {
            lock.lock();
            try {
                users--;
                tidy();
            } finally {
                lock.unlock();
            }
        }

        void tidy() {
            lock.lock();
            try {
                Link current = link;
                if (current != null && (!current.healthy() || (users == 0 && (closed || !keepWhenUnused)))) {
                    close();
                }
            } finally {
                lock.unlock();
            }
        }

        private void close() {
            Link current = link;
            if (current != null) {
                current.close();
                link = null;
            }
        }
    }
}
