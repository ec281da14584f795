package io.drover.app.bench;

import io.drover.app.Brokers;
import io.drover.app.Key;
import io.drover.app.Settings;
import jakarta.jms.JMSException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQSslConnectionFactory;

/**
 * Where a broker is and how to get in, in a form that can be passed to another process.
 *
 * @param access the {@code drover.broker.*} settings other than the URL
 */
record Address(String url, Map<Key, String> access) {
    private static final int ACKNOWLEDGE_MILLIS = 10;

    static Address of(String url, Settings settings) {
        Map<Key, String> access = new EnumMap<>(Key.class);
        for (Key key : EnumSet.range(Key.BROKER_USER, Key.BROKER_KEY_STORE_PASSWORD)) {
            boolean file = key == Key.BROKER_TRUST_STORE || key == Key.BROKER_KEY_STORE;
            settings.optional(key)
                    .ifPresent(
                            value -> access.put(key, file ? settings.path(key).toString() : value));
        }
        return new Address(url, access);
    }

    Settings settings() {
        Settings settings = Settings.defaults(Path.of("")).with(Key.BROKER_URL, url);
        for (Map.Entry<Key, String> setting : access.entrySet()) {
            settings = settings.with(setting.getKey(), setting.getValue());
        }
        return settings;
    }

    /** Returns the variables that lead a {@code drover} command here. */
    Map<String, String> environment() {
        Map<Key, String> all = new EnumMap<>(Map.of(Key.BROKER_URL, url));
        all.putAll(access);
        return all.keySet().stream().collect(Collectors.toMap(Key::variable, all::get));
    }

    ActiveMQConnectionFactory configure(ActiveMQSslConnectionFactory factory) {
        return Brokers.configure(factory, settings(), url);
    }

    /** Opens a started connection for the bench's own sending and checking, which no meter watches. */
    ActiveMQConnection connect() throws JMSException {
        ActiveMQConnectionFactory factory = Brokers.factory(settings());
        // Acknowledge in batches, but soon: the broker may page in nothing more until it hears.
        factory.setOptimizeAcknowledge(true);
        factory.setOptimizeAcknowledgeTimeOut(ACKNOWLEDGE_MILLIS);
        factory.setOptimizedAckScheduledAckInterval(ACKNOWLEDGE_MILLIS);
        // The client would hide a repeated output from the check.
        factory.setCheckForDuplicates(false);
        return started(factory);
    }

    static ActiveMQConnection started(ActiveMQConnectionFactory factory) throws JMSException {
        ActiveMQConnection connection = (ActiveMQConnection) factory.createConnection();
        connection.start();
        return connection;
    }

    @Override
    public String toString() {
        return Brokers.redact(url);
    }
}
