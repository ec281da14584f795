package io.drover.component;

import io.drover.delivery.Home;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.camel.Endpoint;
import org.apache.camel.ResolveEndpointFailedException;
import org.apache.camel.component.jms.JmsConfiguration;
import org.apache.camel.component.jms.JmsEndpoint;
import org.apache.camel.spi.GeneratedPropertyConfigurer;
import org.apache.camel.spi.PropertyConfigurer;
import org.apache.camel.support.DefaultComponent;
import org.apache.camel.util.StringHelper;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/** What the two components share: reading a URI, finding the JMS endpoint in it, and refusing what is unsafe. */
public abstract class DroverComponent extends DefaultComponent {
    private final String scheme;
    private final Map<Option, String> defaults = new ConcurrentHashMap<>();
    private volatile @Nullable Duration retryDelayLimit;

    DroverComponent(String scheme) {
        this.scheme = scheme;
    }

    String scheme() {
        return scheme;
    }

    /** Sets the default of an option, as {@code camel.component.<scheme>.<option>} does. */
    public void setDefault(String name, String value) {
        Option option = Option.named(name).orElseThrow(() -> unknown(name, List.of()));
        defaults.put(applicable(option), WrappedUri.withoutRaw(value));
    }

    /** Caps every retry delay, so that tests need not wait. */
    public void setRetryDelayLimit(Duration limit) {
        retryDelayLimit = limit;
    }

    @Override
    public PropertyConfigurer getComponentPropertyConfigurer() {
        return (GeneratedPropertyConfigurer) (context, target, name, value, ignoreCase) -> {
            setDefault(name, String.valueOf(value));
            return true;
        };
    }

    @Override
    public boolean useRawUri() {
        return true;
    }

    @Override
    protected void doInit() throws Exception {
        super.doInit();
        RouteSetUp.install(getCamelContext());
    }

    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) {
        return createEndpoint(uri, parameters);
    }

    /** Replaces Camel's own parsing, which would decode the options that are meant for the wrapped endpoint. */
    @Override
    public Endpoint createEndpoint(String uri, @Nullable Map<String, Object> properties) {
        WrappedUri parsed = WrappedUri.parse(uri);
        Map<Option, String> own = new EnumMap<>(Option.class);
        own.putAll(parsed.own());
        Map<String, Object> passed = new LinkedHashMap<>();
        Objects.requireNonNullElse(properties, Map.<String, Object>of())
                .forEach((name, value) -> Option.named(name)
                        .ifPresentOrElse(
                                option -> own.put(option, WrappedUri.withoutRaw(String.valueOf(value))),
                                () -> passed.put(name, value)));
        own.keySet().forEach(this::applicable);
        JmsEndpoint jms = resolve(parsed, passed);
        String queue = EndpointChecks.queueOf(jms);
        Options options = Options.read(scheme, queue, withDefaults(own, jms));
        Duration limit = retryDelayLimit;
        return new DroverEndpoint(
                uri,
                this,
                jms,
                limit == null
                        ? options
                        : options.withRetryDelays(options.retryDelays().cappedAt(limit)));
    }

    private JmsEndpoint resolve(WrappedUri parsed, Map<String, Object> passed) {
        Endpoint wrapped;
        try {
            wrapped = !parsed.jmsUri().contains(":")
                    ? null
                    : passed.isEmpty()
                            ? getCamelContext().getEndpoint(parsed.jmsUri())
                            : getCamelContext().getEndpoint(parsed.jmsUri(), passed);
        } catch (ResolveEndpointFailedException e) {
            List<String> known = jmsOptionNames();
            for (String name : Stream.concat(parsed.passedNames().stream(), passed.keySet().stream())
                    .toList()) {
                if (!name.contains(".") && known.stream().noneMatch(name::equalsIgnoreCase)) {
                    throw unknown(name, known);
                }
            }
            throw e;
        }
        JmsEndpoint jms = wrapped == null ? null : Home.jms(wrapped);
        if (jms == null) {
            throw new IllegalArgumentException("\"" + URISupport.sanitizeUri(parsed.jmsUri())
                    + "\" is not a JMS endpoint. Write, for example, " + scheme + ":activemq:queue:orders.");
        }
        return jms;
    }

    private static List<String> jmsOptionNames() {
        return Stream.of(JmsEndpoint.class, JmsConfiguration.class)
                .flatMap(type -> Arrays.stream(type.getMethods()))
                .map(Method::getName)
                .filter(name -> name.startsWith("set") && name.length() > 3)
                .map(name -> Character.toLowerCase(name.charAt(3)) + name.substring(4))
                .toList();
    }

    private Map<Option, String> withDefaults(Map<Option, String> own, JmsEndpoint jms) {
        Map<Option, String> all = new EnumMap<>(Option.class);
        for (Option option : Option.of(scheme)) {
            // Spring Boot binds component properties only through a generated starter, so they are also looked up.
            Stream.of(option.label(), StringHelper.camelCaseToDash(option.label()))
                    .flatMap(
                            name -> getCamelContext()
                                    .getPropertiesComponent()
                                    .resolveProperty("camel.component." + scheme + "." + name)
                                    .stream())
                    .findFirst()
                    .ifPresent(value -> all.put(option, WrappedUri.withoutRaw(value)));
        }
        all.putAll(defaults);
        all.putAll(own);
        // A count that is set on the host's JMS component still holds once the prefix is added.
        if (Option.CONCURRENT_CONSUMERS.appliesTo(scheme) && !all.containsKey(Option.CONCURRENT_CONSUMERS)) {
            all.put(Option.CONCURRENT_CONSUMERS, Integer.toString(Math.max(1, jms.getConcurrentConsumers())));
            if (jms.getMaxConcurrentConsumers() > jms.getConcurrentConsumers()) {
                all.putIfAbsent(Option.MAX_CONCURRENT_CONSUMERS, Integer.toString(jms.getMaxConcurrentConsumers()));
            }
        }
        return all;
    }

    private Option applicable(Option option) {
        if (!option.appliesTo(scheme)) {
            throw new IllegalArgumentException(
                    "option \"" + option.label() + "\" is not for " + scheme + ": endpoints. "
                            + (Option.PERFORMERS.appliesTo(scheme)
                                    ? "A dispatcher has \"performers\" and \"window\"; for competing consumers use competing:."
                                    : "Competing consumers have \"concurrentConsumers\"; for key order use dispatcher:."));
        }
        return option;
    }

    private IllegalArgumentException unknown(String name, List<String> alsoKnown) {
        List<String> known = Stream.concat(Option.of(scheme).stream().map(Option::label), alsoKnown.stream())
                .toList();
        return new IllegalArgumentException("unknown option \"" + name + "\"."
                + Spelling.nearest(name, known)
                        .map(nearest -> " Did you mean \"" + nearest + "\"?")
                        .orElse(""));
    }
}
