package io.drover;

import java.util.List;

/**
 * One route at one moment.
 *
 * @param routeId Camel's id of the route
 * @param scheme {@code competing} or {@code dispatcher}
 * @param queue the queue that it consumes
 * @param deadLetterQueue where its dead letters go
 * @param state what it is doing
 * @param reason why, for a person; empty when it is simply running
 * @param minConsumers the fewest consumers, or the number of performers
 * @param maxConsumers the most consumers, or the number of performers
 * @param maxRate the limit in messages a second, or 0 for none
 * @param held messages fetched from the broker and not yet settled
 * @param totals counts since the route started
 * @param consumers its consumers or performers
 * @param keys the ten keys with the longest backlogs, longest first; empty without {@code key}
 */
public record RouteStatus(
        String routeId,
        String scheme,
        String queue,
        String deadLetterQueue,
        State state,
        String reason,
        int minConsumers,
        int maxConsumers,
        double maxRate,
        int held,
        Totals totals,
        List<Consumer> consumers,
        List<Key> keys) {

    /** What a route is doing. When several apply, the last one listed is reported. */
    public enum State {
        /** Subscribed to its queue. */
        RUNNING,
        /** Everything failed, so it waits and probes until a message succeeds. */
        BREAKER_OPEN,
        /** It has no broker, not yet or no longer, and keeps trying. */
        CONNECTING,
        /** Paused by an operator. */
        PAUSED,
        /** Suspended by Camel's route controller, a route policy or a shutdown. */
        SUSPENDED,
        /** Not started, or stopped. */
        STOPPED
    }

    /**
     * Counts since the route started. The first three count only what was committed.
     *
     * @param completed messages that the route handled
     * @param retries failed attempts that will be made again
     * @param deadLetters messages sent to the dead-letter queue
     * @param commits transactions committed
     * @param rollbacks transactions lost to a transport or commit error
     * @param wasted finished attempts that were discarded with those transactions
     * @param timeouts attempts that passed {@code processingTimeout}
     * @param lostReplies replies whose temporary queue had vanished
     */
    public record Totals(
            long completed,
            long retries,
            long deadLetters,
            long commits,
            long rollbacks,
            long wasted,
            long timeouts,
            long lostReplies) {}

    /**
     * One consumer or performer.
     *
     * @param id its number in the route, from 1
     * @param attempts attempts that it has finished
     * @param busyNanos time spent in attempts, the current one included; the rate of growth is its busy share
     * @param messageId the {@code DroverMessageId} that it is working on, or empty when it is idle
     * @param messageAgeMillis how long it has been working on that message, or 0
     * @param stuck whether that is longer than {@code processingTimeout}, or than 30 seconds without one
     */
    public record Consumer(
            int id, long attempts, long busyNanos, String messageId, long messageAgeMillis, boolean stuck) {}

    /**
     * One key that has messages in the window.
     *
     * @param key the key's value
     * @param backlog its messages in the window
     * @param retrying whether its first message is waiting for a retry
     * @param blocking whether it is making no progress while its backlog fills the window, which holds up other keys
     */
    public record Key(String key, int backlog, boolean retrying, boolean blocking) {}
}
