package io.drover.provider;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.apache.activemq.artemis.api.core.Message.HDR_DUPLICATE_DETECTION_ID;
import static org.apache.activemq.artemis.jms.client.JMSExceptionHelper.convertFromActiveMQException;

import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.activemq.artemis.api.core.ActiveMQAddressFullException;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.jms.client.ActiveMQConnection;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;
import org.apache.activemq.artemis.selector.filter.FilterException;
import org.apache.activemq.artemis.selector.impl.SelectorParser;
import org.apache.activemq.artemis.utils.AutoCreateUtil;
import org.apache.activemq.artemis.utils.SelectorTranslator;
import org.jspecify.annotations.Nullable;

/**
 * A subscription to Artemis through a core consumer. A JMS consumer takes its window from the factory, and acknowledges
 * on receipt. This one has a window of 0, so it never holds a message that it has not asked for, and acknowledges just
 * before the commit, so a message that it gives back keeps its delivery count.
 */
final class ArtemisSubscription extends Subscription {
    /** Where a message's duplicate-detection id is kept. Under its own name, it would get every copy refused. */
    static final String FORMER_DUPLICATE_ID = "originalDuplicateId";

    /** On a renewed message: the deliveries of its earlier copies. */
    private static final String EARLIER_DELIVERIES = "DroverEarlierDeliveries";

    /** Well short of the default limit of 10, since one crash can pass a message among several dying consumers. */
    private static final int RENEW_FROM_DELIVERY = 3;

    private static final int MOST_DELIVERIES = 1_000_000;

    private final ClientSession core;
    private final ActiveMQConnectionFactory factory;
    private final SimpleString queue;
    private final @Nullable SimpleString filter;
    private final ArtemisProducer confirming;
    private final ClientConsumer consumer;
    private long arrivals;
    private boolean inTransaction;
    private boolean mayRenew = true;
    private @Nullable ClientMessage toRenew;

    ArtemisSubscription(
            Link link,
            ActiveMQConnection connection,
            ActiveMQSession session,
            ActiveMQConnectionFactory factory,
            Source source)
            throws JMSException {
        super(link, session);
        this.factory = factory;
        core = session.getCoreSession();
        var destination = (ActiveMQDestination) session.createQueue(source.queue());
        queue = destination.getSimpleAddress();
        filter = SimpleString.of(SelectorTranslator.convertToActiveMQFilterString(source.selector()));
        try {
            confirming = new ArtemisProducer(connection, session, factory);
            AutoCreateUtil.autoCreateQueue(core, queue, null);
            consumer = core.createConsumer(queue, filter, /* windowSize= */ 0, factory.getConsumerMaxRate(), false);
        } catch (ActiveMQException e) {
            throw convertFromActiveMQException(e);
        }
    }

    static void verify(Source source) {
        try {
            if (source.selector() != null) {
                SelectorParser.parse(source.selector());
            }
        } catch (FilterException e) {
            throw new IllegalArgumentException("option \"selector\" is not a JMS selector: " + source.selector(), e);
        }
    }

    @Override
    public @Nullable Received receive(long timeoutNanos) throws JMSException {
        link().check();
        long millis = Math.min(NANOSECONDS.toMillis(timeoutNanos), PlainSubscription.LONGEST_WAIT_MILLIS);
        try {
            if (toRenew != null) {
                renewBetweenTransactions(toRenew);
                return null;
            }
            ClientMessage message = millis <= 0 ? consumer.receiveImmediate() : consumer.receive(millis);
            if (message == null) {
                return null;
            }
            ActiveMQMessage jms = readable(message);
            if (mayRenew && message.getDeliveryCount() >= RENEW_FROM_DELIVERY) {
                toRenew = message;
                renewBetweenTransactions(message);
                return null;
            }
            inTransaction = true;
            arrivals++;
            return new Received(jms, arrivals, new Place(0, arrivals), deliveries(message), 0, message);
        } catch (ActiveMQException e) {
            throw convertFromActiveMQException(e);
        }
    }

    private static int deliveries(ClientMessage message) {
        int earlier = message.getObjectProperty(EARLIER_DELIVERIES) instanceof Integer count ? count : 0;
        return Math.max(0, Math.min(earlier, MOST_DELIVERIES)) + message.getDeliveryCount();
    }

    /**
     * Replaces a message by a copy with the same JMS id at the tail of its queue. At its limit on deliveries the broker
     * would dead-letter or drop the message, for no fault but having been near crashes; no client can lift that limit.
     */
    private void renewBetweenTransactions(ClientMessage message) throws JMSException, ActiveMQException {
        if (inTransaction) {
            return;
        }
        toRenew = null;
        message.putIntProperty(EARLIER_DELIVERIES, deliveries(message) - 1);
        try {
            confirming.putBack(queue, message);
        } catch (ActiveMQException refused) {
            link().check();
            mayRenew = false;
            core.rollback();
            return;
        }
        message.individualAcknowledge();
        core.commit();
    }

    private ActiveMQMessage readable(ClientMessage message) throws ActiveMQException {
        Object duplicateId = message.removeProperty(HDR_DUPLICATE_DETECTION_ID);
        if (duplicateId != null) {
            message.putObjectProperty(FORMER_DUPLICATE_ID, duplicateId);
        }
        ActiveMQMessage jms = ActiveMQMessage.createMessage(message, null, factory);
        jms.doBeforeReceive();
        return jms;
    }

    @Override
    void transmit(MessageProducer through, Output output, boolean confirm) throws JMSException {
        try {
            super.transmit(confirming, output, confirm);
        } catch (JMSException e) {
            if (e.getCause() instanceof ActiveMQAddressFullException) {
                throw new ResourceAllocationException(e.getMessage());
            }
            throw e;
        }
    }

    @Override
    CompletableFuture<?> acknowledgeAndCommit(List<Received> settled) throws JMSException {
        inTransaction = false;
        try {
            for (Received received : settled) {
                ((ClientMessage) received.handle()).individualAcknowledge();
            }
        } catch (ActiveMQException e) {
            throw convertFromActiveMQException(e);
        }
        return super.acknowledgeAndCommit(settled);
    }
}
