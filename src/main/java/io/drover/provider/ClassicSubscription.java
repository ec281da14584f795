package io.drover.provider;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQMessageTransformation;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.AsyncCallback;
import org.apache.activemq.TransactionContext;
import org.apache.activemq.blob.BlobDownloader;
import org.apache.activemq.command.ActiveMQBlobMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQObjectMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.MessageAck;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.TransactionId;
import org.apache.activemq.command.TransactionInfo;
import org.jspecify.annotations.Nullable;

/**
 * A subscription to ActiveMQ Classic. An ordinary consumer acknowledges everything it received, and fixes its prefetch
 * when it opens. This one acknowledges chosen messages in the session's transaction, changes its prefetch while open,
 * and returns messages without raising their delivery counts.
 */
final class ClassicSubscription extends Subscription {
    private static final int MOST_SOUGHT = 16;

    private static final MessageDispatch WAKE = new MessageDispatch();

    private final ActiveMQConnection connection;
    private final ActiveMQSession session;
    private final Source source;
    private final ActiveMQQueue queue;
    private final AtomicBoolean woken = new AtomicBoolean();
    private volatile ClassicFeed feed;
    private volatile boolean halted;
    private int prefetch;
    private long arrivals;
    private long queuedMillis;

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

    private ClassicFeed register() throws JMSException {
        ClassicFeed fresh = new ClassicFeed(connection, queue, source.selector(), prefetch);
        fresh.info().setExclusive(fresh.info().isExclusive() || source.exclusive() || connection.isExclusiveConsumer());
        return fresh.open();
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
        ActiveMQMessage message = (ActiveMQMessage) dispatch.getMessage();
        queuedMillis = message.getBrokerOutTime() - message.getBrokerInTime();
        return new Received(
                readable(message),
                ++arrivals,
                place(message),
                dispatch.getRedeliveryCounter() + 1,
                message.getSize(),
                new ClassicHandle(dispatch, connection.isUseCompression()));
    }

    private static Place place(ActiveMQMessage message) {
        return new Place(message.getBrokerInTime(), message.getMessageId().getBrokerSequenceId());
    }

    /** Does for the message what an ordinary consumer would. */
    private Message readable(ActiveMQMessage message) throws JMSException {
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
        if (messages != prefetch && !halted) {
            prefetch = messages;
            connection.asyncSendPacket(feed.prefetch(messages));
        }
    }

    @Override
    public void halt() throws JMSException {
        halted = true;
        connection.syncSendPacket(feed.prefetch(0));
        wake();
    }

    @Override
    public boolean halted() {
        return halted;
    }

    /**
     * A browser sees the queue in its true order. The broker stamps a message when it sends it out, so those that it has
     * sent to this subscription since the first of these can be left out, and there is next to nothing to transfer.
     */
    @Override
    public Set<Place> overtakenBy(List<Received> held) throws JMSException {
        long firstOut = Long.MAX_VALUE;
        TreeSet<Place> places = new TreeSet<>();
        for (Received received : held) {
            ActiveMQMessage message = (ActiveMQMessage) received.message();
            firstOut = Math.min(firstOut, message.getBrokerOutTime());
            places.add(received.place());
        }
        String selector = "JMSActiveMQBrokerInTime <= " + places.last().storedAt() + " AND JMSActiveMQBrokerOutTime < "
                + firstOut + (source.selector() == null ? "" : " AND (" + source.selector() + ")");
        return link().browse(source.name(), selector, MOST_SOUGHT).stream()
                .map(message -> place((ActiveMQMessage) message))
                .filter(place -> place.compareTo(places.last()) < 0 && !places.contains(place))
                .collect(Collectors.toSet());
    }

    @Override
    public int buffered() {
        return Math.max(0, feed.buffer().size() - (woken.get() ? 1 : 0));
    }

    @Override
    public long queuedNanos() {
        return MILLISECONDS.toNanos(queuedMillis);
    }

    @Override
    public boolean pinned() {
        return feed.sawGroup() || feed.info().isExclusive();
    }

    @Override
    public void release() throws JMSException {
        feed.close();
        feed = register();
        woken.set(false);
    }

    @Override
    void transmit(MessageProducer through, Output output, boolean confirm) throws JMSException {
        if (output.message() instanceof ActiveMQMessage message) {
            // A refused send that was confirmed leaves the transaction usable; an unconfirmed one dooms it.
            message.setResponseRequired(confirm);
        }
        if (confirm) {
            super.transmit(through, output, true);
        } else {
            ClassicWrites.deferred(() -> super.transmit(through, output, false));
        }
    }

    /** Does what the session's commit does, without waiting for the answer. */
    @Override
    CompletableFuture<?> acknowledgeAndCommit(List<Received> settled) throws JMSException {
        TransactionContext context = session.getTransactionContext();
        ClassicWrites.deferred(() -> {
            context.begin();
            acknowledge(settled, context.getTransactionId());
        });
        TransactionId id = context.getTransactionId();
        context.cleanup();
        CompletableFuture<List<Received>> answer = new CompletableFuture<>();
        connection.syncSendPacket(
                new TransactionInfo(
                        connection.getConnectionInfo().getConnectionId(), id, TransactionInfo.COMMIT_ONE_PHASE),
                new AsyncCallback() {
                    @Override
                    public void onSuccess() {
                        answer.complete(settled);
                    }

                    @Override
                    public void onException(JMSException error) {
                        link().fail(error);
                        answer.completeExceptionally(error);
                    }
                });
        return answer;
    }

    /** The broker keeps messages in the order it sent them, so each run of neighbours needs one acknowledgement. */
    private void acknowledge(List<Received> settled, TransactionId transaction) throws JMSException {
        List<Received> ordered = new ArrayList<>(settled);
        ordered.sort(Comparator.comparingLong(Received::position));
        int first = 0;
        for (int last = 0; last < ordered.size(); last++) {
            if (last + 1 == ordered.size()
                    || ordered.get(last + 1).position() != ordered.get(last).position() + 1) {
                MessageAck ack = ((ClassicHandle) ordered.get(last).handle()).ack();
                ack.setFirstMessageId(
                        ((ClassicHandle) ordered.get(first).handle()).ack().getLastMessageId());
                ack.setMessageCount(last - first + 1);
                ack.setTransactionId(transaction);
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
            feed.close();
        } catch (JMSException e) {
            link().fail(e);
        }
    }
}
