package io.drover.app.run;

import io.drover.app.Key;
import io.drover.app.Settings;
import io.drover.app.UserError;
import io.drover.app.routes.Diagnosis;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import org.apache.camel.CamelContext;
import org.apache.camel.component.activemq.ActiveMQComponent;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.main.Main;
import org.apache.camel.main.SimpleMainShutdownStrategy;
import org.apache.camel.support.ObjectHelper;

/** Configures camel-main from the settings: the user's Camel keys, Java routes, and the JMS components. */
final class CamelSetup {

    private final Main main = new Main();
    private final PlainJms jms;

    private CamelSetup(Settings settings, Properties overrides) {
        jms = new PlainJms(settings);
        main.bind("activemq", jms.configure(new ActiveMQComponent()));
        main.bind("jms", jms.configure(new JmsComponent()));
        main.setShutdownStrategy(new SimpleMainShutdownStrategy()); // The default has a shutdown hook of its own.
        main.setDefaultPropertyPlaceholderLocation("false");
        main.setInitialProperties(checked(settings.camelProperties()));
        main.setOverrideProperties(overrides);
        // Camel's own MBeans would slow the start and time every step of every message.
        main.configure().withJmxEnabled(false).withName("drover").withAutoConfigurationLogSummary(false);
        try {
            main.init();
        } catch (RuntimeException e) {
            CamelContext context = main.getCamelContext();
            throw new UserError(
                    "in the settings: " + (context == null ? UserError.reason(e) : Diagnosis.describe(context, e)), e);
        }
        checkRouteBuilders();
        main.getCamelContext()
                .getCamelContextExtension()
                .registerEndpointCallback((uri, endpoint) -> PlainJms.withoutHandOff(endpoint));
    }

    /** Camel only warns about these, and would run without their routes. */
    private void checkRouteBuilders() {
        String names = Objects.requireNonNullElse(main.configure().getRoutesBuilderClasses(), "");
        for (String name : ObjectHelper.createIterable(names)) {
            if (!name.isBlank() && main.getCamelContext().getClassResolver().resolveClass(name) == null) {
                throw new UserError("in the settings: unknown route builder class \"" + name.strip()
                        + "\". Check its name, or put its jar in lib/ext/.");
            }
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

    PlainJms jms() {
        return jms;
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
