package io.drover.provider;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** A kind of broker. This class does everything in plain JMS; subclasses use what their broker offers beyond that. */
public class Provider {
    private static final String ACTIVEMQ_FACTORY = "org.apache.activemq.ActiveMQConnectionFactory";
    private static final String ARTEMIS_FACTORY = "org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory";

    private final Login login;

    Provider(Login login) {
        this.login = login;
    }

    /**
     * Finds the provider behind a host's factory, which is left unchanged. The name and password apply unless a
     * wrapper around the factory has its own.
     */
    public static Provider of(ConnectionFactory factory, @Nullable String user, @Nullable String password) {
        Login login = Login.unwrap(factory, user, password);
        if (isA(login.factory(), ARTEMIS_FACTORY)) {
            return ArtemisProvider.create(login);
        }
        return isA(login.factory(), ACTIVEMQ_FACTORY) ? ClassicProvider.create(login) : new Provider(login);
    }

    /** Tests by name, since the host may not have the class. */
    private static boolean isA(Object factory, String className) {
        ClassLoader loader = Provider.class.getClassLoader();
        return ClassUtils.isPresent(className, loader)
                && ClassUtils.resolveClassName(className, loader).isInstance(factory);
    }

    /** Whether a subscription can acknowledge just some of what it received, and in any order. */
    public boolean settlesLate() {
        return false;
    }

    /** Whether sends through this factory are known to reach the same broker. */
    public final boolean reaches(ConnectionFactory other) {
        ConnectionFactory target = Login.unwrap(other, null, null).factory();
        return target.equals(login.factory()) || sameAddress(target);
    }

    boolean sameAddress(ConnectionFactory unwrapped) {
        return false;
    }

    /** Refuses, with an {@link IllegalArgumentException}, a source that the broker would refuse later. */
    public void verify(Source source) {}

    /** Opens a connection that is not yet started. */
    Link open() throws JMSException {
        return new Link(login.connect());
    }

    /** Does the part of a send that needs no session, so that the one thread that sends for many has less to do. */
    public void prepare(Message output, Received input) throws JMSException {}

    /** Replaces some properties of a received message, so that it can be sent on without its body being read. */
    public void amend(Message message, Predicate<String> remove, Map<String, Object> add) throws JMSException {
        Map<String, Object> properties = new LinkedHashMap<>();
        for (String name : propertyNames(message)) {
            if (!remove.test(name) && !name.equals(Subscription.DELIVERY_COUNT)) {
                properties.put(name, message.getObjectProperty(name));
            }
        }
        properties.putAll(add);
        message.clearProperties();
        for (var property : properties.entrySet()) {
            message.setObjectProperty(property.getKey(), property.getValue());
        }
    }

    static List<String> propertyNames(Message message) throws JMSException {
        Enumeration<?> names = message.getPropertyNames();
        return Collections.list(names).stream().map(String::valueOf).toList();
    }
}
