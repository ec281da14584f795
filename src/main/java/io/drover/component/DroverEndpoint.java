package io.drover.component;

import io.drover.delivery.Home;
import io.drover.provider.Source;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.DelegateEndpoint;
import org.apache.camel.Expression;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.component.jms.JmsEndpoint;
import org.apache.camel.support.DefaultEndpoint;
import org.jspecify.annotations.Nullable;

/** A JMS endpoint with a Drover prefix. The wrapped endpoint may be shared with other routes, and is never changed. */
final class DroverEndpoint extends DefaultEndpoint implements DelegateEndpoint {
    private final String scheme;
    private final JmsEndpoint jms;
    private final Options options;
    private final Source source;
    private final @Nullable Expression key;

    DroverEndpoint(String uri, DroverComponent component, JmsEndpoint jms, Options options) {
        super(uri, component);
        this.scheme = component.scheme();
        this.jms = jms;
        this.options = options;
        String selector = jms.getSelector();
        this.source = new Source(
                jms.getDestinationName(),
                selector == null || selector.isBlank() ? null : selector,
                options.exclusive());
        this.key = options.key() == null ? null : compile(options.key(), component.getCamelContext());
    }

    private static Expression compile(String key, CamelContext context) {
        try {
            Expression expression = context.resolveLanguage("simple").createExpression(key);
            expression.init(context);
            return expression;
        } catch (RuntimeException e) {
            String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new IllegalArgumentException(
                    "option \"key\" is \"" + key + "\", which is not a Simple expression: " + reason, e);
        }
    }

    String scheme() {
        return scheme;
    }

    boolean dispatches() {
        return Option.PERFORMERS.appliesTo(scheme);
    }

    Options options() {
        return options;
    }

    Source source() {
        return source;
    }

    @Nullable
    Expression key() {
        return key;
    }

    @Override
    public JmsEndpoint getEndpoint() {
        return jms;
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        Home home = new Home(jms);
        if (dispatches() && !home.provider().settlesLate()) {
            throw new IllegalArgumentException(
                    "dispatcher: needs ActiveMQ Classic, which can acknowledge messages out of order inside a"
                            + " transaction. With this provider use competing:, and JMSXGroupID for order.");
        }
        home.provider().verify(source);
        DroverConsumer consumer = new DroverConsumer(this, home, processor);
        configureConsumer(consumer);
        return consumer;
    }

    @Override
    public Producer createProducer() {
        throw new IllegalArgumentException(scheme + ": only consumes. To send, leave the prefix out.");
    }
}
