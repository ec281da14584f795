package io.drover.app.dead;

/**
 * A dead-letter queue and the queue that its letters are replayed to. Both come from the operator or from a route,
 * never from a message.
 */
public record DeadQueue(String source, String name) {
    static final String PREFIX = "DLQ.";

    /** Holds the record of the last {@link Pass}. */
    String passQueue() {
        return "DROVER.pass." + name;
    }

    /** Holds letters for a moment while a {@link Pass} puts older ones ahead of them. */
    String asideQueue() {
        return "DROVER.aside." + name;
    }
}
