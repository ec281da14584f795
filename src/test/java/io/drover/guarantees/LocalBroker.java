package io.drover.guarantees;

import java.util.concurrent.Future;

/** A broker in this JVM, which can be made to misbehave. Each result completes when a client has felt the fault. */
interface LocalBroker extends Broker {
    /** Refuses every send to the queue until {@link #heal}. */
    Future<?> refuseSendsTo(String queue);

    /** Blocks sends to the queue by flow control until {@link #heal}. */
    Future<?> fill(String queue) throws Exception;

    void heal() throws Exception;
}
