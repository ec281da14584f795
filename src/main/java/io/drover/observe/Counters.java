package io.drover.observe;

import io.drover.RouteStatus;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/** A route's running totals. */
public final class Counters {
    /** What is counted; see {@link RouteStatus.Totals}. */
    public enum Count {
        COMPLETED,
        RETRIES,
        DEAD_LETTERS,
        COMMITS,
        ROLLBACKS,
        WASTED,
        TIMEOUTS,
        LOST_REPLIES
    }

    private final Map<Count, LongAdder> counts = new EnumMap<>(Count.class);

    public Counters() {
        for (Count count : Count.values()) {
            counts.put(count, new LongAdder());
        }
    }

    public void add(Count count, long amount) {
        adder(count).add(amount);
    }

    public long get(Count count) {
        return adder(count).sum();
    }

    private LongAdder adder(Count count) {
        return Objects.requireNonNull(counts.get(count));
    }

    public RouteStatus.Totals totals() {
        return new RouteStatus.Totals(
                get(Count.COMPLETED),
                get(Count.RETRIES),
                get(Count.DEAD_LETTERS),
                get(Count.COMMITS),
                get(Count.ROLLBACKS),
                get(Count.WASTED),
                get(Count.TIMEOUTS),
                get(Count.LOST_REPLIES));
    }
}
