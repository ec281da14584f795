package io.drover.component;

import io.drover.provider.Source;
import java.util.Objects;
import org.apache.camel.component.jms.DestinationEndpoint;
import org.apache.camel.component.jms.JmsEndpoint;

/** Refuses JMS endpoints on which the guarantees can't be kept. */
final class EndpointChecks {
    private EndpointChecks() {}

    /** Returns the name of the one queue that the endpoint stands for. */
    static String queueOf(JmsEndpoint jms) {
        String queue = Source.of(Objects.requireNonNullElse(jms.getDestinationName(), ""))
                .name();
        if (jms.isPubSubDomain()) {
            throw new IllegalArgumentException(
                    "\"" + queue + "\" is a topic, so each consumer would get a copy of every message."
                            + " Publish to a virtual topic and consume its queue, such as queue:Consumer.workers.VirtualTopic."
                            + queue + ".");
        }
        if (jms instanceof DestinationEndpoint) {
            throw new IllegalArgumentException("\"" + queue
                    + "\" is a temporary queue, which loses its messages with its connection. Use a named queue.");
        }
        if (!Options.isOneQueue(queue)) {
            throw new IllegalArgumentException(
                    "\"" + queue + "\" is not one queue, so a retry would have no queue to return to."
                            + " Write a route for each queue.");
        }
        if (jms.isAsyncConsumer()) {
            throw new IllegalArgumentException(
                    "option \"asyncConsumer\" acknowledges a message before its work is done, so a crash would lose it."
                            + " Remove it, and raise concurrentConsumers or performers.");
        }
        if (queue.equals(jms.getReplyTo())) {
            throw new IllegalArgumentException("option \"replyTo\" is \"" + queue
                    + "\", the queue being consumed, so replies would come round for ever." + " Name another queue.");
        }
        return queue;
    }
}
