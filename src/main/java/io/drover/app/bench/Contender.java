package io.drover.app.bench;

import java.util.Locale;

/** Who drains the queue. */
enum Contender {
    /** Drover's {@code competing:}, with nothing set but the number of consumers. */
    COMPETING,
    /** Drover's {@code dispatcher:}, with nothing set but the number of performers and the key. */
    DISPATCHER,
    /** Stock Camel as usually written: {@code transacted=true} on one pooled connection. */
    STOCK,
    /** Stock Camel with local transactions, cached consumers, a connection for each and its best prefetch. */
    TUNED,
    /** Raw JMS in batches, without Camel. */
    LIMIT;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean drover() {
        return this == COMPETING || this == DISPATCHER;
    }
}
