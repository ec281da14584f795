package io.drover.component;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The options of both components, defined once for parsing, messages, schemas and docs. */
enum Option {
    TRANSACTED("transacted", On.BOTH, "true"),
    CONCURRENT_CONSUMERS("concurrentConsumers", On.COMPETING, "1"),
    MAX_CONCURRENT_CONSUMERS("maxConcurrentConsumers", On.COMPETING, null),
    CONNECTIONS("connections", On.COMPETING, "16"),
    PREFETCH("prefetch", On.COMPETING, null),
    PERFORMERS("performers", On.DISPATCHER, "16"),
    WINDOW("window", On.DISPATCHER, null),
    KEY("key", On.DISPATCHER, null),
    EXCLUSIVE("exclusive", On.DISPATCHER, null),
    COMMIT_BATCH("commitBatch", On.BOTH, null),
    RETRY_DELAYS("retryDelays", On.BOTH, "1s,10s,1m"),
    DEAD_LETTER_QUEUE("deadLetterQueue", On.BOTH, null),
    PROCESSING_TIMEOUT("processingTimeout", On.BOTH, null),
    MAX_RATE("maxRate", On.BOTH, null),
    BREAKER_THRESHOLD("breakerThreshold", On.BOTH, "20");

    enum On {
        COMPETING,
        DISPATCHER,
        BOTH
    }

    private final String label;
    private final On on;
    private final @Nullable String defaultValue;

    Option(String label, On on, @Nullable String defaultValue) {
        this.label = label;
        this.on = on;
        this.defaultValue = defaultValue;
    }

    /** Finds an option as Camel would: in any letter case, and with or without dashes. */
    static Optional<Option> named(String name) {
        String plain = name.replace("-", "").replace("_", "");
        return Arrays.stream(values())
                .filter(option -> option.label.equalsIgnoreCase(plain))
                .findFirst();
    }

    static List<Option> of(String scheme) {
        return Arrays.stream(values())
                .filter(option -> option.appliesTo(scheme))
                .toList();
    }

    /** Returns the name that users write. */
    String label() {
        return label;
    }

    boolean appliesTo(String scheme) {
        return on == On.BOTH || on.name().equalsIgnoreCase(scheme);
    }

    /** Returns the default, or null where it is off, adaptive or follows from something else. */
    @Nullable
    String defaultValue() {
        return defaultValue;
    }
}
