package io.drover.provider;

import java.util.Comparator;

/**
 * Where a message stands in its queue. The time comes first because ActiveMQ's serial numbers start again whenever the
 * broker does, while stored messages keep theirs.
 *
 * @param storedAt when the broker took it, by the broker's clock in milliseconds, or 0 if the provider doesn't tell
 * @param serial orders the messages of one millisecond
 */
public record Place(long storedAt, long serial) implements Comparable<Place> {
    private static final Comparator<Place> ORDER =
            Comparator.comparingLong(Place::storedAt).thenComparingLong(Place::serial);

    @Override
    public int compareTo(Place other) {
        return ORDER.compare(this, other);
    }
}
