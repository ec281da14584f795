package io.drover.app.bench;

/** All that is needed to start a contender, in this process or in another. */
record Job(Address broker, Queues queues, Load load, Setup setup) {
    /** Raw JMS gains nothing from more sessions than this, and its batches would only get smaller. */
    private static final int MOST_RAW_SESSIONS = 4;

    /** Returns how many consumers the contender opens on the input queue. */
    int subscriptions() {
        return switch (setup.contender()) {
            case DISPATCHER -> 1;
            case LIMIT -> Math.min(load.threads(), MOST_RAW_SESSIONS);
            case COMPETING, STOCK, TUNED -> load.threads();
        };
    }
}
