package io.drover.component;

import io.drover.delivery.Home;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.ErrorHandlerFactory;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.TransactedDefinition;
import org.apache.camel.model.errorhandler.DefaultErrorHandlerDefinition;
import org.apache.camel.model.errorhandler.ErrorHandlerHelper;
import org.apache.camel.model.errorhandler.RefErrorHandlerDefinition;
import org.apache.camel.spi.Policy;
import org.apache.camel.spi.TransactedPolicy;
import org.apache.camel.support.LifecycleStrategySupport;
import org.springframework.transaction.PlatformTransactionManager;

/** Fills in what a Drover route, or a {@code direct:} route that it calls, has left to Camel's defaults. */
final class RouteSetUp extends LifecycleStrategySupport {
    private static final String POLICY = "droverTransaction";

    private RouteSetUp() {}

    static synchronized void install(CamelContext context) {
        if (context.getLifecycleStrategies().stream().noneMatch(RouteSetUp.class::isInstance)) {
            context.addLifecycleStrategy(new RouteSetUp());
        }
    }

    @Override
    public void onRouteContextCreate(Route route) {
        if (route.getRoute() instanceof RouteDefinition definition
                && (Home.original(route.getEndpoint()) instanceof DroverEndpoint || isCalled(route, definition))) {
            allowBareTransacted(route.getCamelContext(), definition);
            leaveLoggingToDrover(route);
        }
    }

    private static boolean isCalled(Route route, RouteDefinition definition) {
        CamelContext context = route.getCamelContext();
        List<RouteDefinition> all = RouteWalk.definitions(context);
        return route.getEndpoint().getEndpointUri().startsWith("direct:")
                && all.stream()
                        .filter(caller -> RouteWalk.hasDroverPrefix(context, caller))
                        .anyMatch(
                                caller -> RouteWalk.routes(context, caller, all).contains(definition));
    }

    /** {@code .transacted()} needs no transaction manager here: the route is in a transaction already. */
    private static void allowBareTransacted(CamelContext context, RouteDefinition definition) {
        var registry = context.getRegistry();
        for (TransactedDefinition step :
                ProcessorDefinitionHelper.filterTypeInOutputs(definition.getOutputs(), TransactedDefinition.class)) {
            if (step.getRef() == null
                    && step.getPolicy() == null
                    && registry.findByType(TransactedPolicy.class).isEmpty()
                    && registry.findByType(PlatformTransactionManager.class).isEmpty()) {
                // Not a TransactedPolicy, so other routes still get Camel's error; for them it would be untrue.
                registry.bind(POLICY, Policy.class, new AlreadyTransacted());
                step.setRef(POLICY);
            }
        }
    }

    /** Camel's default handler would log a stack trace for every failed attempt, without limit. */
    private static void leaveLoggingToDrover(Route route) {
        ErrorHandlerFactory handler = route.getErrorHandlerFactory();
        if (handler instanceof RefErrorHandlerDefinition reference
                && !ErrorHandlerHelper.isErrorHandlerFactoryConfigured(reference.getRef())) {
            handler = ErrorHandlerHelper.lookupErrorHandlerFactory(route, reference.getRef(), false);
        }
        if (handler instanceof DefaultErrorHandlerDefinition standard
                && standard.getClass() == DefaultErrorHandlerDefinition.class
                && !standard.hasRedeliveryPolicy()
                && standard.getRedeliveryPolicyRef() == null) {
            route.setErrorHandlerFactory(standard.copyDefinition().logExhausted(false));
        }
    }

    private static final class AlreadyTransacted implements Policy {
        @Override
        public void beforeWrap(Route route, NamedNode definition) {}

        @Override
        public Processor wrap(Route route, Processor processor) {
            return processor;
        }
    }
}
