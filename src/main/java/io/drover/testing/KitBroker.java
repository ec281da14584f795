package io.drover.testing;

import jakarta.jms.JMSException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerPluginSupport;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.region.Destination;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.Message;
import org.apache.activemq.command.TransactionId;
import org.apache.activemq.filter.BooleanExpression;
import org.apache.activemq.filter.NonCachedMessageEvaluationContext;
import org.apache.activemq.selector.SelectorParser;
import org.jspecify.annotations.Nullable;

/** An in-memory broker on a free loopback port, whose queues can be counted between commits. */
final class KitBroker {
    private final BrokerService service = new BrokerService();

    /** Commits share the read lock. In mid-commit an input may be gone while its outputs are not yet counted. */
    private final ReadWriteLock commits = new ReentrantReadWriteLock();

    private final String url;

    KitBroker() throws Exception {
        PolicyEntry wholeQueue = new PolicyEntry();
        wholeQueue.setMaxBrowsePageSize(Short.MAX_VALUE);
        PolicyMap policies = new PolicyMap();
        policies.setDefaultEntry(wholeQueue);
        service.setDestinationPolicy(policies);
        service.setBrokerName("drover-test-" + UUID.randomUUID());
        service.setPersistent(false);
        service.setUseJmx(false);
        service.setUseShutdownHook(false);
        service.setPlugins(new BrokerPlugin[] {new CommitGate()});
        var connector = service.addConnector("tcp://127.0.0.1:0");
        service.start();
        url = "tcp://127.0.0.1:" + connector.getConnectUri().getPort();
    }

    String url() {
        return url;
    }

    /** Returns what {@code look} sees while no transaction is committing. */
    <T> T betweenCommits(Supplier<T> look) {
        commits.writeLock().lock();
        try {
            return look.get();
        } finally {
            commits.writeLock().unlock();
        }
    }

    List<String> queues() {
        return service.getRegionBroker().getDestinationMap().keySet().stream()
                .filter(ActiveMQDestination::isQueue)
                .map(ActiveMQDestination::getPhysicalName)
                .sorted()
                .toList();
    }

    /** Counts a queue's unacknowledged messages, or those of them that match a selector. */
    long depth(String queue, @Nullable String selector) {
        Destination destination = service.getRegionBroker().getDestinationMap().get(new ActiveMQQueue(queue));
        if (destination == null) {
            return 0;
        }
        return selector == null
                ? destination.getDestinationStatistics().getMessages().getCount()
                : matching(destination, selector);
    }

    private static long matching(Destination destination, String selector) {
        try {
            BooleanExpression filter = SelectorParser.parse(selector);
            long count = 0;
            for (Message message : destination.browse()) {
                var evaluation = new NonCachedMessageEvaluationContext();
                evaluation.setMessageReference(message);
                count += filter.matches(evaluation) ? 1 : 0;
            }
            return count;
        } catch (JMSException e) {
            throw new IllegalArgumentException("Can't evaluate the selector " + selector, e);
        }
    }

    void stop() throws Exception {
        service.stop();
    }

    private final class CommitGate extends BrokerPluginSupport {
        @Override
        public void commitTransaction(ConnectionContext context, TransactionId id, boolean onePhase) throws Exception {
            commits.readLock().lock();
            try {
                super.commitTransaction(context, id, onePhase);
            } finally {
                commits.readLock().unlock();
            }
        }
    }
}
