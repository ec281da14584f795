package io.drover.failure;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.DeadLetterException;
import io.drover.delivery.Envelope;
import io.drover.delivery.Outcome;
import io.drover.provider.Link;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds a message that kills the JVM. A crash raises the delivery count of everything fetched, so a high count only
 * earns a message a durable mark while it runs. One whose mark outlived a process runs alone from then on, and is
 * convicted when three more processes have died with nothing else running.
 */
final class CrashGuard {
    private static final Logger LOG = LoggerFactory.getLogger(CrashGuard.class);
    private static final int WATCH_FROM_DELIVERY = 3;
    private static final int MARKS_TO_CONVICT = 4;
    /** The route can't stand still for ever; a suspect that lasts this long is cleared. */
    private static final long LONGEST_SOLO_SECONDS = 30;
    /** ActiveMQ's selectors stall behind 200 messages that don't match. */
    private static final int MOST_MARKED = 48;

    private final RouteParts parts;
    private final CrashMarks marks;
    private final Semaphore mayMark = new Semaphore(MOST_MARKED);
    // Messages that this process outlived, but whose marks it could not erase for want of a connection.
    private final Recent<Boolean> cleared = new Recent<>();
    private volatile boolean forbidden;

    CrashGuard(RouteParts parts) {
        this.parts = parts;
        this.marks = new CrashMarks(parts.source().name());
    }

    Outcome run(Envelope envelope, Link link, Supplier<Outcome> attempt) throws JMSException {
        try {
            if (envelope.received().deliveries() < WATCH_FROM_DELIVERY || forbidden) {
                return inCompany(attempt);
            }
            mayMark.acquire();
            try {
                return watched(envelope.brokerId(), link, attempt);
            } finally {
                mayMark.release();
            }
        } catch (InterruptedException e) {
            return new Outcome.Failed(e);
        } catch (JMSSecurityException e) {
            forbidden = true;
            LOG.warn("Route \"{}\" can't recognise messages that kill the JVM: {}", parts.routeId(), e.getMessage());
            return run(envelope, link, attempt);
        }
    }

    private static Outcome inCompany(Supplier<Outcome> attempt) throws InterruptedException {
        Solitude.joinCompany();
        try {
            return attempt.get();
        } finally {
            Solitude.leaveCompany();
        }
    }

    private Outcome watched(String id, Link link, Supplier<Outcome> attempt) throws JMSException, InterruptedException {
        if (cleared.get(id) != null) {
            marks.erase(link, id);
            cleared.remove(id);
        }
        int crashes = marks.count(link, id);
        if (crashes >= MARKS_TO_CONVICT) {
            clear(id, link);
            return new Outcome.Failed(new DeadLetterException(
                    "the message killed the JVM: the process died " + (crashes - 1) + " times while it ran alone"));
        }
        if (crashes > 0) {
            return alone(id, link, attempt);
        }
        Solitude.joinCompany();
        try {
            marks.add(link, id);
            return attempt.get();
        } finally {
            Solitude.leaveCompany();
            clear(id, link);
        }
    }

    private Outcome alone(String id, Link link, Supplier<Outcome> attempt) throws JMSException, InterruptedException {
        Solitude.begin();
        AtomicBoolean ended = new AtomicBoolean();
        CountDownLatch returned = new CountDownLatch(1);
        Runnable end = () -> {
            if (ended.compareAndSet(false, true)) {
                // The marks go first, or the next suspect's crash would count against this one.
                clear(id, link);
                Solitude.end();
            }
        };
        try {
            marks.add(link, id);
            parts.crew().spawn("solo", () -> {
                try {
                    returned.await(LONGEST_SOLO_SECONDS, SECONDS);
                } catch (InterruptedException e) {
                    LOG.debug("A forced stop is no crash, so the suspect is cleared", e);
                }
                end.run();
            });
            return attempt.get();
        } finally {
            end.run();
            returned.countDown();
        }
    }

    private void clear(String id, Link link) {
        try {
            marks.erase(link, id);
        } catch (JMSException | RuntimeException e) {
            cleared.put(id, true);
        }
    }
}
