package io.drover.app.bench;

/**
 * A contender and how its route is written.
 *
 * @param yaml whether the route is loaded from YAML rather than built in Java
 * @param observed whether metrics, JMX and health checks are on
 * @param prefetch tuned stock's prefetch
 * @param options endpoint options to add, each starting with {@code &}
 */
record Setup(Contender contender, boolean yaml, boolean observed, int prefetch, String options, Raw raw) {
    /**
     * How raw JMS gathers a transaction.
     *
     * @param gapMillis how long it waits for another message before it commits
     */
    record Raw(int mostSessions, int gapMillis) {
        /** More sessions would gain nothing and make batches smaller. The wait rides out a gap in dispatch. */
        static final Raw FASTEST = new Raw(4, 5);

        static final Raw ONE_SESSION = new Raw(1, FASTEST.gapMillis);
        static final Raw EVERY_CONSUMER = new Raw(Integer.MAX_VALUE, FASTEST.gapMillis);
        static final Raw PROMPT = new Raw(Integer.MAX_VALUE, 0);
    }

    static Setup of(Raw raw) {
        return new Setup(Contender.LIMIT, false, false, 0, "", raw);
    }

    static Setup of(Contender contender) {
        return new Setup(contender, false, contender.drover(), 1000, "", Raw.FASTEST);
    }

    Setup fromYaml() {
        return new Setup(contender, true, observed, prefetch, options, raw);
    }

    Setup unobserved() {
        return new Setup(contender, yaml, false, prefetch, options, raw);
    }

    Setup withPrefetch(int count) {
        return new Setup(contender, yaml, observed, count, options, raw);
    }

    Setup withOptions(String added) {
        return new Setup(contender, yaml, observed, prefetch, added, raw);
    }

    String label() {
        return contender.label() + (yaml ? " (YAML)" : "");
    }
}
