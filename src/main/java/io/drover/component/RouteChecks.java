package io.drover.component;

import io.drover.delivery.HandOffs;
import java.util.Collection;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.PollDefinition;
import org.apache.camel.model.PollEnrichDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ResequenceDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.SetExchangePatternDefinition;
import org.apache.camel.model.ToDefinition;
import org.apache.camel.model.ToDynamicDefinition;

/** Refuses the steps of a Drover route that could lose a message. It needs no broker. */
public final class RouteChecks {
    private RouteChecks() {}

    /**
     * Checks a route, and the {@code direct:} routes among {@code all} that it calls. Routes without a Drover prefix pass.
     *
     * @throws IllegalArgumentException with the reason and the fix
     */
    public static void verify(CamelContext context, RouteDefinition route, Collection<RouteDefinition> all) {
        if (RouteWalk.hasDroverPrefix(context, route)) {
            verifySteps(context, RouteWalk.steps(context, route, all));
        }
    }

    static void verifySteps(CamelContext context, List<ProcessorDefinition<?>> steps) {
        // Where the pattern is changed on the way, only the send itself can tell; the outbox then fails the attempt.
        boolean mayAwaitReply = steps.stream().anyMatch(SetExchangePatternDefinition.class::isInstance);
        for (ProcessorDefinition<?> step : steps) {
            String target = RouteWalk.target(context, step);
            if (HandOffs.losesMessages(target, mayAwaitReply || awaitsReply(step))) {
                throw new IllegalArgumentException(HandOffs.reason(RouteWalk.withoutOptions(target)));
            }
            if (step instanceof AggregateDefinition || step instanceof ResequenceDefinition) {
                throw new IllegalArgumentException(
                        "the \"" + step.getShortName() + "\" step holds messages back after they are"
                                + " acknowledged, so their outputs can't share their transaction. Send them to a queue, and do that step in a"
                                + " plain route.");
            }
            if (pollsJms(context, step)) {
                throw new IllegalArgumentException(
                        "the \"" + step.getShortName() + "\" step takes a JMS message outside the transaction, so"
                                + " a failed attempt would lose it. Give that queue a route of its own.");
            }
        }
    }

    private static boolean awaitsReply(ProcessorDefinition<?> step) {
        return (step instanceof ToDefinition to && "InOut".equals(to.getPattern()))
                || (step instanceof ToDynamicDefinition dynamic && "InOut".equals(dynamic.getPattern()));
    }

    private static boolean pollsJms(CamelContext context, ProcessorDefinition<?> step) {
        String uri = null;
        if (step instanceof PollDefinition poll) {
            uri = poll.getEndpointUri();
        } else if (step instanceof PollEnrichDefinition poll && poll.getExpression() != null) {
            uri = poll.getExpression().getExpression();
        }
        String scheme = RouteWalk.resolve(context, uri).replaceFirst("(?s):.*", "");
        return scheme.equals("jms")
                || scheme.equals("activemq")
                || context.hasComponent(scheme) instanceof JmsComponent;
    }
}
