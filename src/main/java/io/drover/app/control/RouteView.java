package io.drover.app.control;

import io.drover.RouteStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A route as {@code status --json} and the console get it: its {@link RouteStatus}, with rates and the broker's counts.
 * A count that the broker doesn't tell is null.
 *
 * @param depth messages in its queue, those in hand included
 * @param rate messages completed a second, over the last few seconds
 * @param drainSeconds when the queue will be empty at its present pace; null if it is empty or not shrinking
 */
record RouteView(
        String id,
        String scheme,
        String queue,
        String deadLetterQueue,
        RouteStatus.State state,
        String reason,
        int minConsumers,
        int maxConsumers,
        double maxRate,
        int held,
        @Nullable Long depth,
        @Nullable Long retryDepth,
        @Nullable Long deadDepth,
        double rate,
        @Nullable Double drainSeconds,
        RouteStatus.Totals totals,
        List<Consumer> consumers,
        List<RouteStatus.Key> keys) {

    /**
     * @param state busy, idle or stuck
     * @param busyShare the part of the last few seconds that it spent in attempts, from 0 to 1
     */
    record Consumer(int id, String state, double busyShare, long attempts, String messageId, long messageAgeMillis) {}
}
