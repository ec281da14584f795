package io.drover.app.bench;

import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQSslConnectionFactory;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.ExceptionResponse;
import org.apache.activemq.command.Message;
import org.apache.activemq.command.MessageAck;
import org.apache.activemq.command.RemoveInfo;
import org.apache.activemq.command.Response;
import org.apache.activemq.command.TransactionId;
import org.apache.activemq.command.TransactionInfo;
import org.apache.activemq.transport.FutureResponse;
import org.apache.activemq.transport.ResponseCallback;
import org.apache.activemq.transport.Transport;
import org.apache.activemq.transport.TransportFilter;
import org.jspecify.annotations.Nullable;

/**
 * Watches a contender's connections, so that commits are counted and timed on the wire, in the same way for all, and
 * no contender is taken at its word.
 */
final class Meter {
    private final Job job;

    // Guarded by this.
    private final Set<ConsumerId> open = new HashSet<>();
    private int subscriptions;
    private long settled;
    private long commits;
    private long rollbacks;
    private long lastCommit;

    /**
     * @param subscriptions consumers opened on the input queue so far
     * @param open those of them that have not been closed one by one
     * @param settled committed outputs or, for a route without outputs, committed acknowledgements
     * @param lastCommit when the broker last confirmed a commit that held any of those, by {@link Time}
     */
    record Reading(int subscriptions, int open, long settled, long commits, long rollbacks, long lastCommit) {
        static final Reading NOTHING = new Reading(0, 0, 0, 0, 0, 0);

        Reading plus(Reading other) {
            return new Reading(
                    subscriptions + other.subscriptions,
                    open + other.open,
                    settled + other.settled,
                    commits + other.commits,
                    rollbacks + other.rollbacks,
                    Math.max(lastCommit, other.lastCommit));
        }
    }

    Meter(Job job) {
        this.job = job;
    }

    /** Returns a factory whose connections are watched, as are those of its copies. */
    ActiveMQConnectionFactory factory() {
        return job.broker().configure(new ActiveMQSslConnectionFactory() {
            @Override
            protected Transport createTransport() throws JMSException {
                return new Tap(super.createTransport());
            }
        });
    }

    synchronized Reading read() {
        return new Reading(subscriptions, open.size(), settled, commits, rollbacks, lastCommit);
    }

    private synchronized void subscribed(ConsumerId consumer) {
        subscriptions++;
        open.add(consumer);
    }

    private synchronized void unsubscribed(ConsumerId consumer) {
        open.remove(consumer);
    }

    private synchronized void ended(boolean committed, int count) {
        if (!committed) {
            rollbacks++;
            return;
        }
        commits++;
        if (count > 0) {
            settled += count;
            lastCommit = Time.now();
        }
    }

    private final class Tap extends TransportFilter {
        private final Map<TransactionId, Integer> uncommitted = new ConcurrentHashMap<>();

        Tap(Transport next) {
            super(next);
        }

        @Override
        public void oneway(Object command) throws IOException {
            sending(command);
            next.oneway(command);
        }

        @Override
        public FutureResponse asyncRequest(Object command, ResponseCallback callback) throws IOException {
            sending(command);
            // A result can be taken only once, so the caller gets a copy.
            FutureResponse copy = new FutureResponse(callback, this);
            next.asyncRequest(command, answer -> {
                try {
                    copy.set((Response) answered(command, answer.getResult()));
                } catch (IOException e) {
                    copy.set(new ExceptionResponse(e));
                }
            });
            return copy;
        }

        @Override
        public Object request(Object command) throws IOException {
            sending(command);
            return answered(command, next.request(command));
        }

        @Override
        public Object request(Object command, int timeout) throws IOException {
            sending(command);
            return answered(command, next.request(command, timeout));
        }

        private void sending(Object command) {
            if (command instanceof RemoveInfo removal && removal.getObjectId() instanceof ConsumerId consumer) {
                unsubscribed(consumer);
            } else if (job.load().outputs() > 0) {
                if (command instanceof Message message && is(job.queues().output(), message.getDestination())) {
                    hold(message.getTransactionId(), 1);
                }
            } else if (command instanceof MessageAck ack
                    && (ack.isStandardAck() || ack.isIndividualAck())
                    && is(job.queues().input(), ack.getDestination())) {
                hold(ack.getTransactionId(), ack.getMessageCount());
            }
        }

        private void hold(@Nullable TransactionId transaction, int count) {
            if (transaction != null) {
                uncommitted.merge(transaction, count, Integer::sum);
            }
        }

        private Object answered(Object command, Object response) {
            if (command instanceof TransactionInfo end && end.getType() != TransactionInfo.BEGIN) {
                Integer held = uncommitted.remove(end.getTransactionId());
                ended(
                        end.getType() == TransactionInfo.COMMIT_ONE_PHASE && !((Response) response).isException(),
                        held == null ? 0 : held);
            } else if (command instanceof ConsumerInfo consumer
                    && is(job.queues().input(), consumer.getDestination())) {
                subscribed(consumer.getConsumerId());
            }
            return response;
        }

        private static boolean is(String queue, @Nullable ActiveMQDestination destination) {
            return destination != null && queue.equals(destination.getPhysicalName());
        }
    }
}
