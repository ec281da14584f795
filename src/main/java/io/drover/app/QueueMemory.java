package io.drover.app;

import org.apache.activemq.broker.BrokerPluginSupport;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.ProducerBrokerExchange;
import org.apache.activemq.broker.region.Destination;
import org.apache.activemq.broker.region.Subscription;
import org.apache.activemq.broker.region.policy.MessageInterceptorStrategy;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.Message;
import org.apache.activemq.usage.MemoryUsage;

/**
 * Shares the broker's memory among its queues. Each queue caches its backlog up to its limit, and once the caches fill
 * the broker, no queue can read from disk any more. So queues without consumers stop caching when half is taken.
 */
final class QueueMemory extends BrokerPluginSupport implements MessageInterceptorStrategy {
    /** The limit that every queue starts with. */
    static final long LEAST = 256 * 1024;

    private final MemoryUsage total;
    private final long share;

    QueueMemory(MemoryUsage total) {
        total.setLimit(Runtime.getRuntime().maxMemory() / 2);
        this.total = total;
        this.share = total.getLimit() / 8;
    }

    @Override
    public void process(ProducerBrokerExchange exchange, Message message) {
        if (message.getRegionDestination() instanceof Destination queue) {
            boolean consumed = queue.getDestinationStatistics().getConsumers().getCount() > 0;
            limit(queue, consumed || total.getPercentUsage() < 50 ? share : LEAST);
        }
    }

    @Override
    public Subscription addConsumer(ConnectionContext context, ConsumerInfo info) throws Exception {
        Subscription subscription = super.addConsumer(context, info);
        getDestinations(info.getDestination()).forEach(queue -> limit(queue, share));
        return subscription;
    }

    private static void limit(Destination queue, long bytes) {
        if (queue.getMemoryUsage().getLimit() != bytes) {
            queue.getMemoryUsage().setLimit(bytes);
        }
    }
}
