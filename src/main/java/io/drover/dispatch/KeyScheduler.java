package io.drover.dispatch;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.TreeSet;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which item runs next. Each key has a queue that offers only its head, and only while no other item of that key
 * runs. Among the keys on offer, the one with the longest backlog goes first, because it takes the longest to finish.
 * Each item of backlog moves a key forward by a fixed number of places, so no key waits for ever. Not thread-safe.
 */
final class KeyScheduler<T> {
    private enum State {
        READY,
        RUNNING,
        WAITING
    }

    /** A key and its items. It exists only while it has some, or one is running. */
    private static final class Line<T> {
        final String key;
        final long serial;
        final ArrayDeque<Entry<T>> entries = new ArrayDeque<>(1);
        State state = State.READY;
        long rank;
        long movedAt;

        Line(String key, long serial) {
            this.key = key;
            this.serial = serial;
        }
    }

    private record Entry<T>(T item, long position) {}

    /**
     * @param stillNanos how long ago it last got an item done
     */
    record Backlog(String key, int size, boolean waiting, long stillNanos) {}

    private final Comparator<Line<T>> byRank = (first, second) -> first.rank != second.rank
            ? Long.compare(first.rank, second.rank)
            : Long.compare(first.serial, second.serial);
    private final Map<String, Line<T>> lines = new HashMap<>();
    private final TreeSet<Line<T>> ready = new TreeSet<>(byRank);
    // Here a line's rank is the time when it is due.
    private final PriorityQueue<Line<T>> waiting = new PriorityQueue<>(byRank);
    private final LongSupplier clock;
    private final long origin;
    private final IntSupplier placesPerItem;
    private long serials;

    /** @param placesPerItem how many items of other keys pass while one of a key's own is done: the performers */
    KeyScheduler(LongSupplier clock, IntSupplier placesPerItem) {
        this.clock = clock;
        this.origin = clock.getAsLong();
        this.placesPerItem = placesPerItem;
    }

    private long now() {
        return clock.getAsLong() - origin;
    }

    /** @param position its place among all items; a key's items run in the order of these calls regardless */
    void add(String key, T item, long position) {
        Line<T> line = lines.get(key);
        if (line == null) {
            line = new Line<>(key, serials++);
            line.movedAt = now();
            lines.put(key, line);
        } else if (line.state == State.READY) {
            ready.remove(line);
        }
        line.entries.add(new Entry<>(item, position));
        if (line.state == State.READY) {
            offer(line);
        }
    }

    private void offer(Line<T> line) {
        line.state = State.READY;
        line.rank = line.entries.getFirst().position() - (long) (line.entries.size() - 1) * placesPerItem.getAsInt();
        ready.add(line);
    }

    boolean hasReady() {
        while (!waiting.isEmpty() && waiting.peek().rank <= now()) {
            offer(waiting.remove());
        }
        return !ready.isEmpty();
    }

    /** Takes the next item. Its key is busy until {@link #done} or {@link #again}. */
    @Nullable
    T next() {
        if (!hasReady()) {
            return null;
        }
        Line<T> line = Objects.requireNonNull(ready.pollFirst());
        line.state = State.RUNNING;
        return line.entries.removeFirst().item();
    }

    /** Frees a key for its next item. */
    void done(String key) {
        Line<T> line = running(key);
        if (line.entries.isEmpty()) {
            lines.remove(key);
        } else {
            line.movedAt = now();
            offer(line);
        }
    }

    /** Puts a key's running item back at its head, to be offered after a delay. */
    void again(String key, T item, long position, long delayNanos) {
        Line<T> line = running(key);
        line.entries.addFirst(new Entry<>(item, position));
        line.state = State.WAITING;
        line.rank = now() + delayNanos;
        waiting.add(line);
    }

    private Line<T> running(String key) {
        Line<T> line = lines.get(key);
        if (line == null || line.state != State.RUNNING) {
            throw new IllegalStateException("No item of this key is running");
        }
        return line;
    }

    /** Returns the nanoseconds until the first delay is over, or {@code Long.MAX_VALUE}. */
    long nanosToNextDue() {
        return waiting.isEmpty() ? Long.MAX_VALUE : Math.max(0, waiting.peek().rank - now());
    }

    /** Forgets all items that are not running. A key whose item is running stays busy until that is {@link #done}. */
    void clear() {
        ready.clear();
        waiting.clear();
        lines.values().removeIf(line -> line.state != State.RUNNING);
        lines.values().forEach(line -> line.entries.clear());
    }

    int keys() {
        return lines.size();
    }

    /** Returns the longest backlogs, longest first. */
    List<Backlog> longest(int most) {
        long now = now();
        return lines.values().stream()
                .map(line -> new Backlog(
                        line.key,
                        line.entries.size() + (line.state == State.RUNNING ? 1 : 0),
                        line.state == State.WAITING,
                        now - line.movedAt))
                .sorted(Comparator.comparingInt(Backlog::size).reversed())
                .limit(most)
                .toList();
    }
}
