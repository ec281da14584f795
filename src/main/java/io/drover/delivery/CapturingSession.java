package io.drover.delivery;

import io.drover.provider.Output;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Gives camel-jms a session that creates real messages and destinations, and whose sends go to an outbox. */
final class CapturingSession implements InvocationHandler {
    private final Session real;
    private final Outbox outbox;

    private CapturingSession(Session real, Outbox outbox) {
        this.real = real;
        this.outbox = outbox;
    }

    static Session create(Session real, Outbox outbox) {
        return proxy(Session.class, new CapturingSession(real, outbox));
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        return switch (method.getName()) {
            case "createProducer" -> proxy(MessageProducer.class, new CapturingProducer((Destination) arguments[0]));
            case "createMessage",
                    "createTextMessage",
                    "createBytesMessage",
                    "createMapMessage",
                    "createStreamMessage",
                    "createObjectMessage",
                    "createQueue",
                    "createTopic" -> forward(method, arguments);
            case "getTransacted" -> true;
            case "getAcknowledgeMode" -> Session.SESSION_TRANSACTED;
            // The transaction is Drover's to end.
            case "commit", "close" -> null;
            default -> common(proxy, method, arguments);
        };
    }

    private @Nullable Object forward(Method method, Object[] arguments) throws Throwable {
        // A session is for one thread at a time, and parallel branches share this one.
        synchronized (this) {
            try {
                return method.invoke(real, arguments);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static Object common(Object proxy, Method method, Object[] arguments) throws JMSException {
        return switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            case "toString" -> "Drover outbox";
            default ->
                throw new jakarta.jms.IllegalStateException(
                        method.getName() + " can't be part of a Drover transaction, which only sends");
        };
    }

    private final class CapturingProducer implements InvocationHandler {
        private final @Nullable Destination fixed;
        private int deliveryMode = Message.DEFAULT_DELIVERY_MODE;
        private int priority = Message.DEFAULT_PRIORITY;
        private long timeToLive;
        private long deliveryDelay;

        CapturingProducer(@Nullable Destination fixed) {
            this.fixed = fixed;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws JMSException {
            switch (method.getName()) {
                case "send" -> outbox.add(output(arguments));
                case "setDeliveryMode" -> deliveryMode = (int) arguments[0];
                case "setPriority" -> priority = (int) arguments[0];
                case "setTimeToLive" -> timeToLive = (long) arguments[0];
                case "setDeliveryDelay" -> deliveryDelay = (long) arguments[0];
                case "setDisableMessageID", "setDisableMessageTimestamp", "close" -> {}
                case "getDestination" -> {
                    return fixed;
                }
                default -> {
                    return common(proxy, method, arguments);
                }
            }
            return null;
        }

        /** Reads the arguments of {@code send([destination,] message [, mode, priority, timeToLive])}. */
        private Output output(Object[] arguments) throws JMSException {
            int at = arguments[0] instanceof Message ? 0 : 1;
            Destination destination = at == 0 ? fixed : (Destination) arguments[0];
            Message message = (Message) arguments[at];
            int rest = arguments.length - at - 1;
            if (destination == null || (rest != 0 && rest != 3)) {
                throw new jakarta.jms.IllegalStateException("A send needs a destination, and can't be asynchronous");
            }
            return rest == 0
                    ? new Output(destination, message, deliveryMode, priority, timeToLive, deliveryDelay)
                    : new Output(
                            destination,
                            message,
                            (int) arguments[at + 1],
                            (int) arguments[at + 2],
                            (long) arguments[at + 3],
                            deliveryDelay);
        }
    }
}
