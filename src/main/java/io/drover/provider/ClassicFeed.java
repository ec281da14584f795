package io.drover.provider;

import jakarta.jms.JMSException;
import java.util.HashMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ConsumerControl;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.RemoveInfo;
import org.apache.activemq.command.SessionId;
import org.apache.activemq.util.IntrospectionSupport;
import org.jspecify.annotations.Nullable;

/**
 * One registration with an ActiveMQ Classic broker, and the messages that it has pushed. It registers with the
 * connection directly, as a JMS connection consumer does, so no session stands between it and the broker.
 */
final class ClassicFeed implements AutoCloseable {
    /** Clear of the ids that the connection gives its own session-less consumers, which count up from 1. */
    private static final AtomicLong IDS = new AtomicLong(1L << 32);

    private final ActiveMQConnection connection;
    private final ConsumerInfo info;
    private final BlockingQueue<MessageDispatch> buffer = new LinkedBlockingQueue<>();
    private volatile boolean sawGroup;

    /** Prepares a registration, which the caller may adjust through {@link #info} before it is {@link #open}ed. */
    ClassicFeed(ActiveMQConnection connection, ActiveMQQueue queue, @Nullable String selector, int prefetch)
            throws JMSException {
        this.connection = connection;
        SessionId noSession = new SessionId(connection.getConnectionInfo().getConnectionId(), -1);
        info = new ConsumerInfo(new ConsumerId(noSession, IDS.incrementAndGet()));
        if (queue.getOptions() != null) {
            IntrospectionSupport.setProperties(info, new HashMap<>(queue.getOptions()), "consumer.");
        }
        info.setDestination(queue);
        info.setSelector(selector);
        info.setDispatchAsync(true);
        info.setPrefetchSize(prefetch);
    }

    ConsumerInfo info() {
        return info;
    }

    ClassicFeed open() throws JMSException {
        // This runs on the connection's reader thread, which also brings the answers to commits: never block here.
        connection.addDispatcher(info.getConsumerId(), dispatch -> {
            if (dispatch.getMessage() != null && dispatch.getMessage().getGroupID() != null) {
                sawGroup = true;
            }
            buffer.add(dispatch);
        });
        connection.syncSendPacket(info);
        return this;
    }

    /** Returns the arrivals. One without a message ends a browse, or wakes a receiver. */
    BlockingQueue<MessageDispatch> buffer() {
        return buffer;
    }

    boolean sawGroup() {
        return sawGroup;
    }

    /** Returns the command that changes the prefetch. */
    ConsumerControl prefetch(int messages) {
        ConsumerControl control = new ConsumerControl();
        control.setConsumerId(info.getConsumerId());
        control.setDestination(info.getDestination());
        control.setPrefetch(messages);
        return control;
    }

    @Override
    public void close() throws JMSException {
        connection.removeDispatcher(info.getConsumerId());
        RemoveInfo remove = new RemoveInfo(info.getConsumerId());
        // Says that none was delivered, so the broker leaves their delivery counts alone.
        remove.setLastDeliveredSequenceId(RemoveInfo.LAST_DELIVERED_UNSET);
        connection.asyncSendPacket(remove);
    }
}
