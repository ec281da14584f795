package io.drover.failure;

import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** A map that forgets its oldest entries, for what is worth remembering but safe to lose. Thread-safe. */
final class Recent<V> {
    private static final int CAPACITY = 10_000;

    private final LinkedHashMap<String, V> entries = new LinkedHashMap<>();
    // Nearly always empty, and then no message should pay for the lock.
    private volatile boolean empty = true;

    /** Returns whether the key is new. */
    synchronized boolean put(String key, V value) {
        boolean added = entries.remove(key) == null;
        entries.put(key, value);
        if (entries.size() > CAPACITY) {
            entries.remove(entries.keySet().iterator().next());
        }
        empty = false;
        return added;
    }

    @Nullable
    V get(String key) {
        if (empty) {
            return null;
        }
        synchronized (this) {
            return entries.get(key);
        }
    }

    @Nullable
    V remove(String key) {
        if (empty) {
            return null;
        }
        synchronized (this) {
            V value = entries.remove(key);
            empty = entries.isEmpty();
            return value;
        }
    }
}
