package io.drover.provider;

import org.jspecify.annotations.Nullable;

/**
 * What to subscribe to.
 *
 * @param queue the queue's name, with the provider's options after a {@code ?} if it has any
 * @param exclusive whether the broker should feed only one such subscriber at a time
 */
public record Source(String queue, @Nullable String selector, boolean exclusive) {
    public static Source of(String queue) {
        return new Source(queue, null, false);
    }

    /** Returns the name without options. */
    public String name() {
        int options = queue.indexOf('?');
        return options < 0 ? queue : queue.substring(0, options);
    }
}
