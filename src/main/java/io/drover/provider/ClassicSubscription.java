package io.drover.provider;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQMessageTransformation;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.blob.BlobDownloader;
import org.apache.activemq.command.ActiveMQBlobMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQObjectMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ConsumerControl;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.MessageAck;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.RemoveInfo;
import org.apache.activemq.command.SessionId;
import org.apache.activemq.util.IntrospectionSupport;
import org.jspecify.annotations.Nullable;

/**
 * A subscription to ActiveMQ Classic that registers with the connection directly, as a JMS connection consumer does.
 * An ordinary consumer acknowledges everything it received, and fixes its prefetch when it opens. This one acknowledges
 * chosen messages in the session's transaction, changes its prefetch while open, and returns messages without raising
 * their delivery counts.
 */
final class ClassicSubscription extends Subscription {
    /** Clear of the ids that the connection gives its own session-less consumers, which count up from 1. */
    private static final AtomicLong IDS = new AtomicLong(1L << 32);

    private static final MessageDispatch WAKE = new MessageDispatch();

    private final ActiveMQConnection connection;
    private final ActiveMQSession session;
    private final Source source;
    private final ActiveMQQueue queue;
    private final AtomicBoolean woken = new AtomicBoolean();
    private volatile Feed feed;
    private volatile boolean pinned;
    private int prefetch;
    private long arrivals;

    /** One registration with the broker. Late dispatches to an old one land in its own, abandoned buffer. */
    private record Feed(ConsumerId id, BlockingQueue<MessageDispatch> buffer) {}

    ClassicSubscription(Link link, ActiveMQConnection connection, ActiveMQSession session, Source source, int prefetch)
            throws JMSException {
        super(link, session);
        this.connection = connection;
        this.session = session;
        this.source = source;
        this.queue = new ActiveMQQueue(source.queue());
        this.prefetch = prefetch;
        this.feed = register();
    }

    private Feed register() throws JMSException {
        SessionId noSession = new SessionId(connection.getConnectionInfo().getConnectionId(), -1);
        Feed fresh = new Feed(new ConsumerId(noSession, IDS.incrementAndGet()), new LinkedBlockingQueue<>());
        ConsumerInfo info = new ConsumerInfo(fresh.id());
        info.setDestination(queue);
        info.setSelector(source.selector());
        info.setDispatchAsync(true);
        if (queue.getOptions() != null) {
            IntrospectionSupport.setProperties(info, new HashMap<>(queue.getOptions()), "consumer.");
        }
        info.setPrefetchSize(prefetch);
        info.setExclusive(info.isExclusive() || source.exclusive() || connection.isExclusiveConsumer());
        pinned = info.isExclusive();
        // This runs on the connection's reader thread, which also brings the answers to commits: never block here.
        connection.addDispatcher(fresh.id(), dispatch -> {
            if (dispatch.getMessage() != null) {
                if (dispatch.getMessage().getGroupID() != null) {
                    pinned = true;
                }
                fresh.buffer().add(dispatch);
            }
        });
        connection.syncSendPacket(info);
        return fresh;
    }

    @Override
    public @Nullable Received receive(long timeoutNanos) throws JMSException {
        link().check();
        MessageDispatch dispatch;
        try {
            dispatch = feed.buffer().poll(timeoutNanos, NANOSECONDS);
        } catch (InterruptedException e) {
            // Only a forced stop interrupts, and the caller learns of that from its gate.
            return null;
        }
        if (dispatch == null || dispatch.getMessage() == null) {
            woken.set(false);
            return null;
        }
        return new Received(
                readable(dispatch),
                ++arrivals,
                dispatch.getMessage().getMessageId().getBrokerSequenceId(),
                dispatch.getRedeliveryCounter() + 1,
                dispatch.getMessage().getSize(),
                new MessageAck(dispatch, MessageAck.STANDARD_ACK_TYPE, 1));
    }

    /** Does for the message what an ordinary consumer would. */
    private Message readable(MessageDispatch dispatch) throws JMSException {
        ActiveMQMessage message = (ActiveMQMessage) dispatch.getMessage();
        if (message instanceof ActiveMQObjectMessage object) {
            object.setTrustAllPackages(connection.isTrustAllPackages());
            object.setTrustedPackages(connection.getTrustedPackages());
        } else if (message instanceof ActiveMQBlobMessage blob) {
            blob.setBlobDownloader(new BlobDownloader(connection.getBlobTransferPolicy()));
        }
        Message transformed = connection.getTransformer() == null
                ? null
                : connection.getTransformer().consumerTransform(session, null, message);
        return transformed == null ? message : ActiveMQMessageTransformation.transformMessage(transformed, connection);
    }

    @Override
    public void wake() {
        if (woken.compareAndSet(false, true)) {
            feed.buffer().add(WAKE);
        }
    }

    @Override
    public void prefetch(int messages) throws JMSException {
        if (messages != prefetch) {
            prefetch = messages;
            ConsumerControl control = new ConsumerControl();
            control.setConsumerId(feed.id());
            control.setDestination(queue);
            control.setPrefetch(messages);
            connection.asyncSendPacket(control);
        }
    }

    @Override
    public int buffered() {
        return Math.max(0, feed.buffer().size() - (woken.get() ? 1 : 0));
    }

    @Override
    public boolean pinned() {
        return pinned;
    }

    @Override
    public void release() throws JMSException {
        unregister();
        feed = register();
        woken.set(false);
    }

    private void unregister() throws JMSException {
        connection.removeDispatcher(feed.id());
        RemoveInfo remove = new RemoveInfo(feed.id());
        // Says that none was delivered, so the broker leaves their delivery counts alone.
        remove.setLastDeliveredSequenceId(RemoveInfo.LAST_DELIVERED_UNSET);
        connection.asyncSendPacket(remove);
    }

    @Override
    void transmit(MessageProducer through, Output output, boolean confirm) throws JMSException {
        if (output.message() instanceof ActiveMQMessage message) {
            // A refused send that was confirmed leaves the transaction usable; an unconfirmed one dooms it.
            message.setResponseRequired(confirm);
        }
        super.transmit(through, output, confirm);
    }

    /** The broker keeps messages in the order it sent them, so each run of neighbours needs one acknowledgement. */
    @Override
    void acknowledge(List<Received> settled) throws JMSException {
        session.getTransactionContext().begin();
        List<Received> ordered = new ArrayList<>(settled);
        ordered.sort(Comparator.comparingLong(Received::position));
        int first = 0;
        for (int last = 0; last < ordered.size(); last++) {
            if (last + 1 == ordered.size()
                    || ordered.get(last + 1).position() != ordered.get(last).position() + 1) {
                MessageAck ack = (MessageAck) ordered.get(last).handle();
                ack.setFirstMessageId(((MessageAck) ordered.get(first).handle()).getLastMessageId());
                ack.setMessageCount(last - first + 1);
                ack.setTransactionId(session.getTransactionContext().getTransactionId());
                connection.asyncSendPacket(ack);
                first = last + 1;
            }
        }
    }

    @Override
    public void close() {
        // The rollback comes first: the broker skips acknowledged messages when it hands the rest to others.
        super.close();
        try {
            link().check();
            unregister();
        } catch (JMSException e) {
            link().fail(e);
        }
    }
}
