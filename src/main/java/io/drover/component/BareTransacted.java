package io.drover.component;

import org.apache.camel.CamelContext;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.TransactedDefinition;
import org.apache.camel.spi.Policy;
import org.apache.camel.spi.TransactedPolicy;
import org.apache.camel.support.LifecycleStrategySupport;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * Lets a Drover route say {@code .transacted()} when the registry has no transaction manager: the route is in a
 * transaction already. Other routes get Camel's usual error, since for them it would be untrue.
 */
final class BareTransacted extends LifecycleStrategySupport implements Policy {
    private static final String NAME = "droverTransaction";

    private BareTransacted() {}

    static synchronized void install(CamelContext context) {
        if (context.getLifecycleStrategies().stream().noneMatch(BareTransacted.class::isInstance)) {
            context.addLifecycleStrategy(new BareTransacted());
        }
    }

    @Override
    public void onRouteContextCreate(Route route) {
        if (!(route.getEndpoint() instanceof DroverEndpoint)
                || !(route.getRoute() instanceof RouteDefinition definition)) {
            return;
        }
        CamelContext context = route.getCamelContext();
        for (ProcessorDefinition<?> step : RouteWalk.steps(context, definition, RouteWalk.definitions(context))) {
            if (step instanceof TransactedDefinition transacted
                    && transacted.getRef() == null
                    && transacted.getPolicy() == null
                    && context.getRegistry().findByType(TransactedPolicy.class).isEmpty()
                    && context.getRegistry()
                            .findByType(PlatformTransactionManager.class)
                            .isEmpty()) {
                context.getRegistry().bind(NAME, Policy.class, this);
                transacted.setRef(NAME);
            }
        }
    }

    @Override
    public void beforeWrap(Route route, NamedNode definition) {}

    @Override
    public Processor wrap(Route route, Processor processor) {
        return processor;
    }
}
