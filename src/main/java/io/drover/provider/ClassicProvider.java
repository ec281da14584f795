package io.drover.provider;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.RedeliveryPolicy;
import org.apache.activemq.broker.region.policy.RedeliveryPolicyMap;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.selector.SelectorParser;
import org.apache.activemq.util.JMSExceptionSupport;
import org.apache.activemq.util.URISupport;

/** ActiveMQ Classic. Connections come from copies of the host's factory, so that Drover can choose their settings. */
final class ClassicProvider extends Provider {
    private final Login login;
    private final ActiveMQConnectionFactory original;

    private ClassicProvider(Login login) {
        super(login);
        this.login = login;
        this.original = (ActiveMQConnectionFactory) login.factory();
    }

    /** Returns the supertype, so that callers load without ActiveMQ on the class path. */
    static Provider create(Login login) {
        return new ClassicProvider(login);
    }

    @Override
    public boolean settlesLate() {
        return true;
    }

    @Override
    boolean sameAddress(ConnectionFactory unwrapped) {
        return unwrapped instanceof ActiveMQConnectionFactory other
                && Objects.equals(other.getBrokerURL(), original.getBrokerURL());
    }

    @Override
    public void verify(Source source) {
        String selector = source.selector();
        try {
            if (selector != null) {
                SelectorParser.parse(selector);
            }
        } catch (InvalidSelectorException e) {
            throw new IllegalArgumentException("option \"selector\" is not a JMS selector: " + selector, e);
        }
    }

    @Override
    Link open() throws JMSException {
        JMSException failure = new JMSException("the broker URL names no broker");
        for (String url : addresses()) {
            try {
                return new ClassicLink(
                        (ActiveMQConnection) login.through(factoryFor(url)).connect());
            } catch (JMSException e) {
                failure = e;
            }
        }
        throw failure;
    }

    /**
     * Lists the brokers of a {@code failover:} URL, to be tried one by one. ActiveMQ's own failover would block calls
     * for the length of an outage and then replay a transaction whose messages have gone to somebody else.
     */
    private List<String> addresses() throws JMSException {
        String url = original.getBrokerURL();
        if (!url.regionMatches(true, 0, "failover:", 0, "failover:".length())) {
            return List.of(url);
        }
        try {
            URISupport.CompositeData failover = URISupport.parseComposite(new URI(url));
            List<String> urls = new ArrayList<>();
            for (URI broker : failover.getComponents()) {
                urls.add(URISupport.applyParameters(broker, failover.getParameters(), "nested.")
                        .toString());
            }
            if (!"false".equals(failover.getParameters().get("randomize"))) {
                Collections.shuffle(urls);
            }
            return urls;
        } catch (URISyntaxException e) {
            throw new JMSException("the failover URL is malformed: " + e.getReason());
        }
    }

    private ActiveMQConnectionFactory factoryFor(String url) {
        ActiveMQConnectionFactory factory = original.copy();
        factory.setBrokerURL(url);
        // The client would otherwise discard, unseen, messages that were merely near a crash.
        RedeliveryPolicy unlimited = new RedeliveryPolicy();
        unlimited.setMaximumRedeliveries(RedeliveryPolicy.NO_MAXIMUM_REDELIVERIES);
        var policies = new RedeliveryPolicyMap();
        policies.setDefaultEntry(unlimited);
        factory.setRedeliveryPolicyMap(policies);
        factory.setCheckForDuplicates(false);
        // A client id allows one connection only.
        factory.setClientID(null);
        // With advisories the client refuses replies to temporary queues that it has not heard of yet.
        factory.setWatchTopicAdvisories(false);
        // One message object may be sent more than once.
        factory.setCopyMessageOnSend(true);
        return factory;
    }

    @Override
    public void prepare(Message output, Received input) throws JMSException {
        if (output instanceof ActiveMQTextMessage text) {
            ((ClassicHandle) input.handle()).shareBodyWith(text);
            text.storeContentAndClear();
        }
    }

    @Override
    public void amend(Message message, Predicate<String> remove, Map<String, Object> add) throws JMSException {
        ActiveMQMessage classic = (ActiveMQMessage) message;
        try {
            for (String name : propertyNames(message)) {
                if (remove.test(name)) {
                    classic.removeProperty(name);
                }
            }
            for (var property : add.entrySet()) {
                classic.setProperty(property.getKey(), property.getValue());
            }
        } catch (IOException e) {
            throw JMSExceptionSupport.create(e);
        }
    }
}
