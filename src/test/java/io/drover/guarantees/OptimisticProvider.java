package io.drover.guarantees;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.command.ActiveMQMessage;

/**
 * A provider that does not lock a message when it delivers it: some messages also go to a second consumer, whose
 * commit then fails. It shows only JMS interfaces, so Drover can't tell what is behind it.
 */
final class OptimisticProvider {
    private static final int RACE_EVERY = 60;

    private interface Interceptor {
        Object handle(String method, Object[] args, Callable<Object> proceed) throws Exception;
    }

    private final ConnectionFactory real;
    private final Set<Integer> raced = ConcurrentHashMap.newKeySet();
    private final ConcurrentLinkedQueue<Message> twins = new ConcurrentLinkedQueue<>();
    private final AtomicInteger lostRaces = new AtomicInteger();

    OptimisticProvider(ConnectionFactory real) {
        this.real = real;
    }

    ConnectionFactory factory() {
        return wrap(ConnectionFactory.class, real, (method, args, proceed) -> {
            Object result = proceed.call();
            return result instanceof Connection connection ? connection(connection) : result;
        });
    }

    /** Counts the commits that failed because another consumer had the same message. */
    int lostRaces() {
        return lostRaces.get();
    }

    private Connection connection(Connection connection) {
        return wrap(Connection.class, connection, (method, args, proceed) -> {
            Object result = proceed.call();
            return result instanceof Session session ? session(session) : result;
        });
    }

    private Session session(Session session) {
        AtomicBoolean holdsTwin = new AtomicBoolean();
        return wrap(Session.class, session, (method, args, proceed) -> {
            if (method.equals("commit") && holdsTwin.getAndSet(false)) {
                session.rollback();
                lostRaces.incrementAndGet();
                throw new TransactionRolledBackException("Another consumer has committed this message");
            }
            Object result = proceed.call();
            return result instanceof MessageConsumer consumer
                            && ((Queue) args[0]).getQueueName().equals(Queues.IN)
                    ? consumer(consumer, holdsTwin)
                    : result;
        });
    }

    private MessageConsumer consumer(MessageConsumer consumer, AtomicBoolean holdsTwin) {
        return wrap(MessageConsumer.class, consumer, (method, args, proceed) -> {
            Message twin = method.startsWith("receive") ? twins.poll() : null;
            if (twin != null) {
                holdsTwin.set(true);
                return twin;
            }
            Object result = proceed.call();
            if (result instanceof ActiveMQMessage message && isRaced(message)) {
                twins.add((Message) message.copy());
            }
            return result;
        });
    }

    private boolean isRaced(Message message) throws JMSException {
        int id = message.getIntProperty(Queues.ID);
        return id % RACE_EVERY == 0 && raced.add(id);
    }

    private static <T> T wrap(Class<T> type, T target, Interceptor interceptor) {
        return type.cast(Proxy.newProxyInstance(
                OptimisticProvider.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, args) -> interceptor.handle(method.getName(), args, () -> {
                    try {
                        return method.invoke(target, args);
                    } catch (InvocationTargetException e) {
                        throw (Exception) e.getCause();
                    }
                })));
    }
}
