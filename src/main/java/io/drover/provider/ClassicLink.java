package io.drover.provider;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ConsumerControl;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.transport.DefaultTransportListener;
import org.apache.activemq.util.JMSExceptionSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection to ActiveMQ Classic, which can be cut without the broker's help. */
final class ClassicLink extends Link {
    private static final Logger LOG = LoggerFactory.getLogger(ClassicLink.class);

    private final ActiveMQConnection connection;

    ClassicLink(ActiveMQConnection connection) {
        super(connection);
        this.connection = connection;
        ClassicWrites.allowDeferring(connection);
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

    /** ActiveMQ's own browser takes a broken connection for the end of the queue, and can sleep for 2 s at the real end. */
    @Override
    public List<Message> browse(String queue, @Nullable String selector, int most) throws JMSException {
        try (ClassicFeed feed = new ClassicFeed(connection, new ActiveMQQueue(queue), selector, most)) {
            feed.info().setBrowser(true);
            feed.open();
            List<Message> first = new ArrayList<>();
            while (first.size() < most) {
                check();
                MessageDispatch dispatch = feed.buffer().poll(100, MILLISECONDS);
                if (dispatch != null && dispatch.getMessage() == null) {
                    break;
                }
                if (dispatch != null) {
                    first.add((Message) dispatch.getMessage());
                }
            }
            return first;
        } catch (InterruptedException e) {
            throw JMSExceptionSupport.create(e);
        }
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
