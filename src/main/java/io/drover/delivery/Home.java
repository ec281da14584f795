package io.drover.delivery;

import io.drover.provider.Provider;
import jakarta.jms.ConnectionFactory;
import java.util.Locale;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.component.jms.JmsConfiguration;
import org.apache.camel.component.jms.JmsEndpoint;
import org.apache.camel.spi.InterceptSendToEndpoint;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ConcurrentReferenceHashMap;

/** The JMS endpoint that a route consumes, which decides whose sends can share the route's transaction. */
public final class Home {
    private final JmsEndpoint endpoint;
    private final Provider provider;
    private final Map<String, Boolean> shared =
            new ConcurrentReferenceHashMap<>(16, ConcurrentReferenceHashMap.ReferenceType.WEAK);

    public Home(JmsEndpoint endpoint) {
        this.endpoint = endpoint;
        JmsConfiguration configuration = endpoint.getConfiguration();
        synchronized (configuration) {
            provider = Provider.of(
                    configuration.getOrCreateListenerConnectionFactory(),
                    configuration.getUsername(),
                    configuration.getPassword());
        }
    }

    /** Returns the JMS endpoint behind an endpoint and its interceptors, if there is one. */
    public static @Nullable JmsEndpoint jms(Endpoint candidate) {
        return original(candidate) instanceof JmsEndpoint found ? found : null;
    }

    /** Takes off interceptors. {@code mockEndpoints} puts one round every endpoint, a route's input too. */
    public static Endpoint original(Endpoint endpoint) {
        return endpoint instanceof InterceptSendToEndpoint intercepted
                ? original(intercepted.getOriginalEndpoint())
                : endpoint;
    }

    /** Returns the factory under which Spring looks for the session of this endpoint's sends. */
    static ConnectionFactory senderFactory(JmsEndpoint target) {
        JmsConfiguration configuration = target.getConfiguration();
        // Camel creates it on first use without a lock, and a second one would hide the outbox.
        synchronized (configuration) {
            return configuration.getOrCreateTemplateConnectionFactory();
        }
    }

    public JmsEndpoint endpoint() {
        return endpoint;
    }

    public Provider provider() {
        return provider;
    }

    /** Whether sends to this endpoint go through the same component to the same broker. */
    boolean shares(JmsEndpoint target) {
        return endpoint.getComponent().equals(target.getComponent())
                && shared.computeIfAbsent(
                        target.getEndpointUri(),
                        uri -> !(namesFactory(target) || namesFactory(endpoint))
                                || provider.reaches(senderFactory(target)));
    }

    private static boolean namesFactory(JmsEndpoint candidate) {
        String uri = candidate.getEndpointUri().toLowerCase(Locale.ROOT);
        return uri.contains("connectionfactory=") || uri.contains("brokerurl=");
    }
}
