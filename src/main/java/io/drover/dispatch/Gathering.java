package io.drover.dispatch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.drover.provider.Place;
import io.drover.provider.Received;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Restores queue order when messages change hands. ActiveMQ passes a dead subscriber's messages on before it rolls back
 * those that it had acknowledged but not committed, and it puts returned messages behind ones returned earlier. So what
 * arrives after a takeover is held until the broker has had time to roll back and has sent all that was returned, and is
 * then sorted. For one thread.
 */
final class Gathering {
    static final long SETTLE = MILLISECONDS.toNanos(40);
    static final long SETTLE_AFTER_CRASH = MILLISECONDS.toNanos(1_000);
    private static final long QUIET = MILLISECONDS.toNanos(40);
    private static final long QUIET_WHILE_FOLLOWING = MILLISECONDS.toNanos(300);

    private final LongSupplier clock;
    private final List<Received> gathered = new ArrayList<>();
    private final long startedAt;
    private final int goal;
    private final Set<Place> awaited = new HashSet<>();
    private boolean afterCrash;
    private boolean amidRedeliveries;
    private boolean offering;
    private long offeredAt;
    private int expected;

    /** @param goal how many messages to hold at the end: those held now, and a window of them on top */
    Gathering(LongSupplier clock, int goal) {
        this.clock = clock;
        this.startedAt = clock.getAsLong();
        this.goal = goal;
    }

    void add(Received received) {
        gathered.add(received);
        awaited.remove(received.place());
        amidRedeliveries = received.redelivered();
        afterCrash |= amidRedeliveries;
    }

    /** Notes earlier messages that the broker still has, and returns whether they are worth waiting for. */
    boolean await(Set<Place> overtaken) {
        // Those already awaited did not come although there was room, so another consumer has them.
        boolean news = awaited.addAll(overtaken);
        offering &= !news;
        return news;
    }

    /** Whether the broker has had time to roll back. Until then it must get no more credit. */
    boolean settled() {
        return clock.getAsLong() - startedAt >= (afterCrash ? SETTLE_AFTER_CRASH : SETTLE);
    }

    /** Returns the most messages to hold. Returned messages are followed to their end, whatever window they came from. */
    int limit(int held) {
        return following() ? Math.max(goal, held + Window.MOST_CREDIT) : goal;
    }

    private boolean following() {
        return amidRedeliveries || !awaited.isEmpty();
    }

    /** Whether all has come that will: the window is full, or the broker has left credit unused for a while. */
    boolean complete(int held, int allowance) {
        if (allowance <= held) {
            return true;
        }
        long now = clock.getAsLong();
        if (!offering || held >= expected) {
            offering = true;
            offeredAt = now;
            expected = Math.min(allowance, held + Window.MOST_CREDIT / 2);
            return false;
        }
        return now - offeredAt >= (following() ? QUIET_WHILE_FOLLOWING : QUIET);
    }

    List<Received> inQueueOrder() {
        gathered.sort(Comparator.comparing(Received::place));
        return gathered;
    }
}
