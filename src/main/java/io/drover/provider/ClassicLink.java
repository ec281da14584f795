package io.drover.provider;

import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.io.IOException;
import java.net.Socket;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.command.ConsumerControl;
import org.apache.activemq.transport.DefaultTransportListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection to ActiveMQ Classic, which can be cut without the broker's help. */
final class ClassicLink extends Link {
    private static final Logger LOG = LoggerFactory.getLogger(ClassicLink.class);

    private final ActiveMQConnection connection;

    ClassicLink(ActiveMQConnection connection) {
        super(connection);
        this.connection = connection;
        connection.addTransportListener(new DefaultTransportListener() {
            @Override
            public void transportInterupted() {
                fail(new IOException("the connection was interrupted"));
            }

            // The broker ignores acknowledgements from a consumer that it has closed, yet commits the outputs.
            @Override
            public void onCommand(Object command) {
                if (command instanceof ConsumerControl control && control.isClose()) {
                    fail(new IOException("the broker closed a consumer"));
                }
            }
        });
    }

    @Override
    Subscription open(Session session, Source source, int prefetch) throws JMSException {
        return new ClassicSubscription(this, connection, (ActiveMQSession) session, source, prefetch);
    }

    @Override
    void sever() {
        Socket socket = connection.getTransport().narrow(Socket.class);
        if (socket == null) {
            return;
        }
        try (socket) {
            // Without this, closing a TLS socket waits for a blocked writer.
            socket.setSoLinger(true, 0);
        } catch (IOException e) {
            LOG.trace("The socket was closed already", e);
        }
    }
}
