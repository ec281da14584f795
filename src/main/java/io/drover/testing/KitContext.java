package io.drover.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.component.DroverComponent;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.RouteConfigurationsBuilder;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.spi.Resource;
import org.apache.camel.spi.RoutesLoader;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** What a test asked for, and the making of a Camel context from it. */
final class KitContext {
    private static final long SHUTDOWN_SECONDS = 10;
    private static final long RECEIVE_MILLIS = 50;
    private static final Duration RETRY_DELAY = Duration.ofMillis(10);

    final List<String> locations = new ArrayList<>();
    final List<RoutesBuilder> builders = new ArrayList<>();
    final List<LambdaRouteBuilder> lambdas = new ArrayList<>();
    final Map<String, Object> beans = new LinkedHashMap<>();
    final List<String> propertyFiles = new ArrayList<>();
    final Properties properties = new Properties();
    final Set<String> jmsComponents = new LinkedHashSet<>(List.of("activemq", "jms"));
    Duration timeout = Duration.ofSeconds(30);

    KitContext copy() {
        KitContext copy = new KitContext();
        copy.locations.addAll(locations);
        copy.builders.addAll(builders);
        copy.lambdas.addAll(lambdas);
        copy.beans.putAll(beans);
        copy.propertyFiles.addAll(propertyFiles);
        copy.properties.putAll(properties);
        copy.jmsComponents.addAll(jmsComponents);
        copy.timeout = timeout;
        return copy;
    }

    /** Returns a context that has its routes but has not started. */
    CamelContext create(String brokerUrl) throws Exception {
        CamelContext context = new DefaultCamelContext();
        context.getShutdownStrategy().setTimeout(SHUTDOWN_SECONDS);
        Properties fromFiles = readFiles(context);
        Properties all = new Properties();
        all.putAll(fromFiles);
        all.putAll(properties);
        context.getPropertiesComponent().setInitialProperties(all);
        beans.forEach(context.getRegistry()::bind);
        ActiveMQConnectionFactory factory = new ActiveMQConnectionFactory(brokerUrl);
        for (String name : jmsComponents) {
            JmsComponent component = jmsComponent(context, name);
            component.setConnectionFactory(factory);
            // A stock route takes this long to notice that it should stop, which is a second by default.
            component.setReceiveTimeout(RECEIVE_MILLIS);
        }
        for (String scheme : List.of("competing", "dispatcher")) {
            // One after the other, since the two may spell an option differently.
            configure(context, scheme, fromFiles);
            configure(context, scheme, properties);
        }
        addRoutes(context);
        return context;
    }

    /** Reads them as the executable does: as UTF-8, with or without a byte order mark. */
    private Properties readFiles(CamelContext context) throws IOException {
        Properties read = new Properties();
        for (String location : propertyFiles) {
            try (InputStream file = ResourceHelper.resolveMandatoryResourceAsInputStream(context, location)) {
                String text = UTF_8.newDecoder()
                        .decode(ByteBuffer.wrap(file.readAllBytes()))
                        .toString();
                read.load(new StringReader(text.replaceFirst("^\uFEFF", "")));
            } catch (CharacterCodingException e) {
                throw new IllegalArgumentException(location + " is not UTF-8 text. Save it as UTF-8.", e);
            }
        }
        return read;
    }

    private static JmsComponent jmsComponent(CamelContext context, String name) {
        if (context.getComponent(name, true, false) instanceof JmsComponent known) {
            return known;
        }
        JmsComponent added = new JmsComponent();
        context.addComponent(name, added);
        return added;
    }

    private static void configure(CamelContext context, String scheme, Properties properties) {
        var component = (DroverComponent) Objects.requireNonNull(context.getComponent(scheme, true, false), scheme);
        component.setRetryDelayLimit(RETRY_DELAY);
        String prefix = "camel.component." + scheme + ".";
        for (String name : properties.stringPropertyNames()) {
            if (name.startsWith(prefix)) {
                String value = context.resolvePropertyPlaceholders(properties.getProperty(name));
                component.setDefault(name.substring(prefix.length()), value);
            }
        }
    }

    private void addRoutes(CamelContext context) throws Exception {
        List<RoutesBuilder> all = new ArrayList<>(builders);
        for (LambdaRouteBuilder lambda : lambdas) {
            all.add(new RouteBuilder() {
                @Override
                public void configure() throws Exception {
                    lambda.accept(this);
                }
            });
        }
        for (String location : locations) {
            all.addAll(load(context, location));
        }
        // In camel-main's order: a route may use a configuration or a template from a later file.
        for (RoutesBuilder builder : all) {
            if (builder instanceof RouteConfigurationsBuilder configurations) {
                context.addRoutesConfigurations(configurations);
            }
        }
        for (RoutesBuilder builder : all) {
            context.addRoutes(builder);
        }
        for (RoutesBuilder builder : all) {
            context.addTemplatedRoutes(builder);
        }
    }

    private static Collection<RoutesBuilder> load(CamelContext context, String location) throws Exception {
        List<Resource> files = PluginHelper.getPackageScanResourceResolver(context).findResources(location).stream()
                .filter(Resource::exists)
                .toList();
        if (files.isEmpty()) {
            throw new IllegalArgumentException(
                    "No route file at \"" + location + "\". Write file:<path> or classpath:<path>.");
        }
        RoutesLoader loader = PluginHelper.getRoutesLoader(context);
        for (Resource file : files) {
            loader.preParseRoute(file, false);
        }
        return loader.findRoutesBuilders(files);
    }
}
