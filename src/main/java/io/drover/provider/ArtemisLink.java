package io.drover.provider;

import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.io.IOException;
import org.apache.activemq.artemis.api.core.ActiveMQDisconnectedException;
import org.apache.activemq.artemis.api.core.client.FailoverEventType;
import org.apache.activemq.artemis.core.client.impl.ClientSessionFactoryInternal;
import org.apache.activemq.artemis.jms.client.ActiveMQConnection;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;
import org.apache.activemq.artemis.spi.core.protocol.RemotingConnection;

/** A connection to Artemis, which can be cut without the broker's help and never reconnects by itself. */
final class ArtemisLink extends Link {
    private final ActiveMQConnection connection;
    private final ActiveMQConnectionFactory factory;
    private final ClientSessionFactoryInternal sessions;
    private final RemotingConnection remoting;

    ArtemisLink(ActiveMQConnection connection, ActiveMQConnectionFactory factory) {
        super(connection);
        this.connection = connection;
        this.factory = factory;
        sessions = (ClientSessionFactoryInternal) connection.getSessionFactory();
        remoting = sessions.getConnection();
        // With reconnectAttempts in the URL the client would block calls for the length of an outage, and hide it.
        sessions.addFailoverListener(event -> {
            if (event == FailoverEventType.FAILURE_DETECTED) {
                fail(new IOException("the connection was interrupted"));
            }
        });
    }

    @Override
    Subscription open(Session session, Source source, int prefetch) throws JMSException {
        return new ArtemisSubscription(this, connection, (ActiveMQSession) session, factory, source);
    }

    @Override
    void sever() {
        sessions.causeExit();
        remoting.getTransportConnection().forceClose();
        Thread cleanup = new Thread(this::releaseWaiters, "Drover Artemis cleanup");
        cleanup.setDaemon(true);
        cleanup.start();
    }

    /** Releases the threads that wait for an answer, then those that wait for a message or credit. It takes locks. */
    private void releaseWaiters() {
        remoting.fail(new ActiveMQDisconnectedException("the connection was given up"));
        sessions.cleanup();
    }
}
