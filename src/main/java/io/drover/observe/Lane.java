package io.drover.observe;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.drover.RouteStatus;

/** What one consumer or performer is doing. Its own thread writes; any thread reads. */
public final class Lane {
    private final int id;
    private String messageId = "";
    private long startedAt;
    private long busyNanos;
    private long attempts;

    public Lane(int id) {
        this.id = id;
    }

    public int id() {
        return id;
    }

    public synchronized void begin(String id) {
        messageId = id;
        startedAt = System.nanoTime();
    }

    public synchronized void end() {
        messageId = "";
        busyNanos += System.nanoTime() - startedAt;
        attempts++;
    }

    public synchronized RouteStatus.Consumer status(long stuckAfterNanos) {
        long age = messageId.isEmpty() ? 0 : System.nanoTime() - startedAt;
        return new RouteStatus.Consumer(
                id, attempts, busyNanos + age, messageId, NANOSECONDS.toMillis(age), age > stuckAfterNanos);
    }
}
