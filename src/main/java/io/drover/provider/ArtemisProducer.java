package io.drover.provider;

import jakarta.jms.JMSException;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.core.client.impl.ClientProducerImpl;
import org.apache.activemq.artemis.core.client.impl.ClientProducerInternal;
import org.apache.activemq.artemis.core.client.impl.ClientSessionInternal;
import org.apache.activemq.artemis.jms.client.ActiveMQConnection;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQMessageProducer;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;

/**
 * An anonymous producer that waits for the broker's answer to each send. Artemis's own never does in a transaction,
 * and the broker only logs some refusals, such as a plugin's: the commit then succeeds without the message.
 */
final class ArtemisProducer extends ActiveMQMessageProducer {
    private final ClientSessionInternal session;
    private final ClientProducerInternal producer;

    ArtemisProducer(ActiveMQConnection connection, ActiveMQSession session, ActiveMQConnectionFactory factory)
            throws JMSException, ActiveMQException {
        this(connection, blocking((ClientSessionInternal) session.getCoreSession(), factory), session, factory);
    }

    private ArtemisProducer(
            ActiveMQConnection connection,
            ClientProducerInternal producer,
            ActiveMQSession session,
            ActiveMQConnectionFactory factory)
            throws JMSException {
        super(connection, producer, null, session, factory);
        this.session = (ClientSessionInternal) session.getCoreSession();
        this.producer = producer;
    }

    /** Sends a received message to its own queue as it is, JMS id and expiry included. */
    void putBack(SimpleString queue, ClientMessage message) throws ActiveMQException {
        if (message.isLargeMessage()) {
            producer.send(queue, message);
        } else {
            // Without asking for credit: a full queue gives none until its consumers, which are here, make room.
            session.getSessionContext()
                    .sendFullMessage(message.setAddress(queue).toCore(), true, null, null, producer.getID());
        }
    }

    private static ClientProducerInternal blocking(ClientSessionInternal session, ActiveMQConnectionFactory factory)
            throws ActiveMQException {
        // The broker knows producers by number, so this one borrows the number of an ordinary one.
        int id = ((ClientProducerInternal) session.createProducer()).getID();
        return new ClientProducerImpl(
                session,
                /* address= */ null,
                /* rateLimiter= */ null,
                /* blockOnNonDurableSend= */ true,
                /* blockOnDurableSend= */ true,
                factory.isAutoGroup(),
                SimpleString.of(factory.getGroupID()),
                factory.getMinLargeMessageSize(),
                session.getSessionContext(),
                id);
    }
}
