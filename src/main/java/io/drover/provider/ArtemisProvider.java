package io.drover.provider;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.jms.client.ActiveMQConnection;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;

/** Apache Artemis, through its core protocol. The host's factory says where the brokers are, and is left unchanged. */
final class ArtemisProvider extends Provider {
    private final Login login;
    private final ActiveMQConnectionFactory factory;

    private ArtemisProvider(Login login) {
        super(login);
        ActiveMQConnectionFactory original = (ActiveMQConnectionFactory) login.factory();
        // The same brokers and settings, but no client id, which allows one connection only.
        factory = new ActiveMQConnectionFactory(original.getServerLocator());
        factory.setDeserializationAllowList(original.getDeserializationAllowList());
        factory.setDeserializationDenyList(original.getDeserializationDenyList());
        factory.setEnable1xPrefixes(original.isEnable1xPrefixes());
        // Set on the factory, credentials would be written through to the host's locator.
        this.login = login.user() == null || login.user().isEmpty()
                ? new Login(factory, original.getUser(), original.getPassword())
                : login.through(factory);
    }

    /** Returns the supertype, so that callers load without Artemis on the class path. */
    static Provider create(Login login) {
        return new ArtemisProvider(login);
    }

    @Override
    public void verify(Source source) {
        if (factory.isPreAcknowledge()) {
            throw new IllegalArgumentException("the connection factory has preAcknowledge=true, so the broker forgets a"
                    + " message before it is handled. Give this route a factory without it.");
        }
        ArtemisSubscription.verify(source);
    }

    @Override
    Link open() throws JMSException {
        return new ArtemisLink((ActiveMQConnection) login.connect(), factory);
    }

    /** Goes beneath JMS, which would refuse to set again the names that other protocols allow, such as "trace-id". */
    @Override
    public void amend(Message message, Predicate<String> remove, Map<String, Object> add) {
        ClientMessage core = ((ActiveMQMessage) message).getCoreMessage();
        for (SimpleString name : List.copyOf(core.getPropertyNames())) {
            if (remove.test(name.toString())) {
                core.removeProperty(name);
            }
        }
        add.forEach(core::putObjectProperty);
    }
}
