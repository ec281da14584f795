package io.drover.provider;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.jms.support.JmsUtils;

/** One physical connection. After its first error it is broken for good, and all work begun on it is void. */
public class Link {
    private final Connection connection;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();

    Link(Connection connection) {
        this.connection = connection;
    }

    final void start() throws JMSException {
        connection.setExceptionListener(this::fail);
        connection.start();
    }

    /** Opens a session of its own, for bookkeeping. */
    public final Session session(int mode) throws JMSException {
        check();
        return connection.createSession(mode == Session.SESSION_TRANSACTED, mode);
    }

    /** Returns up to this many of a queue's first messages, and leaves them there. */
    public List<Message> browse(String queue, @Nullable String selector, int most) throws JMSException {
        try (Session session = session(Session.AUTO_ACKNOWLEDGE)) {
            Enumeration<?> all =
                    session.createBrowser(session.createQueue(queue), selector).getEnumeration();
            List<Message> first = new ArrayList<>();
            while (first.size() < most && all.hasMoreElements()) {
                first.add((Message) all.nextElement());
            }
            return first;
        }
    }

    public final Subscription subscribe(Source source, int prefetch) throws JMSException {
        Subscription subscription = open(session(Session.SESSION_TRANSACTED), source, prefetch);
        subscriptions.add(subscription);
        return subscription;
    }

    Subscription open(Session session, Source source, int prefetch) throws JMSException {
        return new PlainSubscription(this, session, source);
    }

    final void closed(Subscription subscription) {
        subscriptions.remove(subscription);
    }

    public final boolean healthy() {
        return failure.get() == null;
    }

    /** Throws what broke the link, if anything has. */
    public final void check() throws JMSException {
        Throwable cause = failure.get();
        if (cause != null) {
            JMSException broken = new JMSException(cause.getMessage());
            broken.initCause(cause);
            throw broken;
        }
    }

    /** Makes a round trip, which tells a refusal by the broker from a connection that is going down. */
    public final boolean answers() {
        try (Session session = session(Session.AUTO_ACKNOWLEDGE)) {
            session.createProducer(null);
            return healthy();
        } catch (JMSException | RuntimeException e) {
            return false;
        }
    }

    /** Breaks the link without waiting for the broker, and releases the threads that wait on it. */
    public final void fail(Throwable cause) {
        if (failure.compareAndSet(null, cause)) {
            sever();
            wake();
        }
    }

    /** Ends all traffic at once. Must not block. Plain JMS has no way to do that. */
    void sever() {}

    final void wake() {
        subscriptions.forEach(Subscription::wake);
    }

    void close() {
        JmsUtils.closeConnection(connection);
    }
}
