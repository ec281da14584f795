package io.drover.failure;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.delivery.Envelope;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs failed attempts, but only so many in a while: in a storm the dead letters and the counters tell the rest. */
final class FailureLog {
    private static final Logger LOG = LoggerFactory.getLogger(FailureLog.class);
    private static final long PERIOD = SECONDS.toNanos(10);
    private static final int LINES_A_PERIOD = 10;

    private final String routeId;
    private long periodStart = System.nanoTime();
    private long failures;

    FailureLog(String routeId) {
        this.routeId = routeId;
    }

    /** @param next what happens to the message now */
    void failed(Envelope envelope, int attempt, Throwable cause, String next) {
        if (admit()) {
            LOG.warn(
                    "Route \"{}\": attempt {} of message {} failed, and {}: {}",
                    routeId,
                    attempt,
                    envelope.id(),
                    next,
                    Copies.summary(cause));
            LOG.debug("The failure of message {}", envelope.id(), cause);
        }
    }

    private synchronized boolean admit() {
        long now = System.nanoTime();
        if (now - periodStart > PERIOD) {
            if (failures > LINES_A_PERIOD) {
                LOG.warn("Route \"{}\": {} more failed attempts were not logged", routeId, failures - LINES_A_PERIOD);
            }
            periodStart = now;
            failures = 0;
        }
        return ++failures <= LINES_A_PERIOD;
    }
}
