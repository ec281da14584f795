package io.drover.failure;

import io.drover.provider.Link;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a mover for each of a route's retry queues. JMS can't list queues, so every delay ever used is kept in
 * {@code DROVER.delays.<queue>}; copies left by an earlier setting are found that way.
 */
public final class RetryQueues {
    private static final Logger LOG = LoggerFactory.getLogger(RetryQueues.class);
    private static final String DELAY = "DroverDelayMillis";
    private static final int MOST_LISTED = 200;

    private final RouteParts parts;
    private final Copies copies;
    private final Set<Duration> current;

    /** @param parks whether a breaker may put failed probes into a retry queue */
    public RetryQueues(RouteParts parts, Copies copies, RetryDelays delays, boolean parks) {
        this.parts = parts;
        this.copies = copies;
        this.current = new TreeSet<>(delays.delays());
        if (parks) {
            current.add(delays.parking());
        }
    }

    public void start() {
        AtomicBoolean done = new AtomicBoolean();
        parts.crew()
                .spawn(
                        "retry index",
                        () -> parts.gate().persist(() -> !done.get(), () -> {
                            done.set(parts.links().use(0, this::startMovers));
                            return done.get();
                        }));
    }

    private void startMovers(Link link) throws JMSException {
        Set<Duration> all = new TreeSet<>(current);
        try {
            all.addAll(register(link));
            new CrashMarks(parts.source().name()).sweep(link);
        } catch (JMSSecurityException e) {
            LOG.warn(
                    "Route \"{}\" may not use its DROVER.* queues, so it won't find retries of an earlier retryDelays setting: {}",
                    parts.routeId(),
                    e.getMessage());
        }
        for (Duration delay : all) {
            parts.crew().spawn("retry " + RetryDelays.label(delay), new RetryMover(parts, copies, delay));
        }
    }

    /** Adds the current delays to the list, and returns what it held before. */
    private Set<Duration> register(Link link) throws JMSException {
        String index = "DROVER.delays." + parts.source().name();
        Set<Duration> listed = new HashSet<>();
        for (Message entry : link.browse(index, null, MOST_LISTED)) {
            if (entry.getObjectProperty(DELAY) instanceof Long millis
                    && millis >= 0
                    && millis <= RetryDelays.LONGEST.toMillis()) {
                listed.add(Duration.ofMillis(millis));
            }
        }
        try (Session session = link.session(Session.AUTO_ACKNOWLEDGE)) {
            for (Duration delay : current) {
                if (!listed.contains(delay)) {
                    Message entry = session.createMessage();
                    entry.setLongProperty(DELAY, delay.toMillis());
                    session.createProducer(session.createQueue(index)).send(entry);
                }
            }
        }
        return listed;
    }
}
