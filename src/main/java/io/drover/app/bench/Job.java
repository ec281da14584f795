package io.drover.app.bench;

/** All that is needed to start a contender, in this process or in another. */
record Job(Address broker, Queues queues, Load load, Setup setup) {
    /** Returns how many consumers the contender opens on the input queue. */
    int subscriptions() {
        return switch (setup.contender()) {
            case DISPATCHER -> 1;
            case LIMIT -> Math.min(load.threads(), setup.raw().mostSessions());
            case COMPETING, STOCK, TUNED -> load.threads();
        };
    }
}
