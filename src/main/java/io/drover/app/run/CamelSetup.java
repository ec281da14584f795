package io.drover.app.run;

import io.drover.app.Brokers;
import io.drover.app.Key;
import io.drover.app.Settings;
import io.drover.app.UserError;
import io.drover.app.routes.Diagnosis;
import java.util.Locale;
import java.util.Properties;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.component.activemq.ActiveMQComponent;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.main.Main;
import org.apache.camel.main.SimpleMainShutdownStrategy;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;

/** Configures camel-main from the settings: the user's Camel keys, Java routes, and the JMS components. */
final class CamelSetup {
    /** Stands for an embedded broker that has no port yet, or that a trial never connects to. */
    private static final String NO_BROKER = "tcp://127.0.0.1:0";

    private static final int PLAIN_PREFETCH = 10;
    private static final int POOLED_CONNECTIONS = 4;

    private final Main main = new Main();
    private final JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();
    private final ActiveMQConnectionFactory factory;

    private CamelSetup(Settings settings, Properties overrides) {
        factory = factory(settings);
        pool.setConnectionFactory(factory);
        pool.setMaxConnections(POOLED_CONNECTIONS);
        pool.setMaxSessionsPerConnection(-1);
        main.bind("activemq", transacted(new ActiveMQComponent()));
        main.bind("jms", transacted(new JmsComponent()));
        main.setShutdownStrategy(new SimpleMainShutdownStrategy()); // The default has a shutdown hook of its own.
        main.setDefaultPropertyPlaceholderLocation("false");
        main.setInitialProperties(checked(settings.camelProperties()));
        main.setOverrideProperties(overrides);
        main.configure().withName("drover").withAutoConfigurationLogSummary(false);
        try {
            main.init();
        } catch (RuntimeException e) {
            CamelContext context = main.getCamelContext();
            throw new UserError(
                    "in the settings: " + (context == null ? UserError.reason(e) : Diagnosis.describe(context, e)), e);
        }
    }

    /** Returns a configured camel-main, whose context is built but has no route files yet. */
    static CamelSetup live(Settings settings) {
        return new CamelSetup(settings, new Properties());
    }

    /** Returns a context like the live one, with beans of its own, to validate route files in. */
    static CamelContext trial(Settings settings) {
        Properties overrides = new Properties();
        overrides.setProperty("camel.main.jmxEnabled", "false");
        return new CamelSetup(settings, overrides).main.getCamelContext();
    }

    Main main() {
        return main;
    }

    /** Points the JMS components at the embedded broker. Call it before any route is built. */
    void useBroker(String url) {
        factory.setBrokerURL(url);
    }

    void closeConnections() {
        pool.stop();
    }

    /**
     * Makes plain {@code activemq:} routes safe. Spring finds the consumer's session by factory, so one factory makes
     * sends atomic. A transaction manager on top of cached consumers loses messages, so there is none.
     */
    private JmsComponent transacted(JmsComponent component) {
        component.setConnectionFactory(pool);
        component.setTransacted(true);
        component.setLazyCreateTransactionManager(false);
        component.setCacheLevelName("CACHE_CONSUMER");
        return component;
    }

    private static ActiveMQConnectionFactory factory(Settings settings) {
        String url = settings.optional(Key.BROKER_URL).orElse(NO_BROKER);
        ActiveMQConnectionFactory factory = Brokers.factory(settings, url);
        if (!url.contains("jms.prefetchPolicy.")) {
            factory.getPrefetchPolicy().setQueuePrefetch(PLAIN_PREFETCH);
        }
        // A crash raises the count of all that was prefetched, and these checks would poison such messages unseen.
        factory.getRedeliveryPolicy().setPreDispatchCheck(false);
        factory.setCheckForDuplicates(false);
        return factory;
    }

    /** Refuses the Camel keys that would be ignored here, or would undo a safeguard. */
    private static Properties checked(Properties properties) {
        for (String key : properties.stringPropertyNames()) {
            String plain = key.replace("-", "").toLowerCase(Locale.ROOT);
            if (plain.matches("camel\\.component\\.(activemq|jms)\\.(brokerurl|username|password)")) {
                throw new UserError("the key " + key + " can't be used. Set " + Key.BROKER_URL.property() + ", "
                        + Key.BROKER_USER.property() + " and " + Key.BROKER_PASSWORD.property() + " instead.");
            }
            if (plain.startsWith("camel.main.routesreload")) {
                throw new UserError("the key " + key + " can't be used, as Camel's reload can lose messages. Remove it:"
                        + " Drover watches " + Key.ROUTES_DIR.property() + " itself.");
            }
        }
        return properties;
    }
}
