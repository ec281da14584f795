package io.drover.delivery;

import io.drover.DroverHeaders;
import io.drover.provider.Output;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Processor;
import org.apache.camel.RollbackExchangeException;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.component.jms.JmsBinding;
import org.apache.camel.component.jms.JmsMessage;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.jms.connection.JmsResourceHolder;

/** Runs messages through one route. Any number of threads may call it at once. */
public final class Delivery {
    private static final String MDC_ROUTE = "drover.route";
    private static final String MDC_MESSAGE = "drover.messageId";
    private static final String MDC_ATTEMPT = "drover.attempt";

    private final Endpoint from;
    private final String routeId;
    private final Home home;
    private final Processor route;
    private final List<ConnectionFactory> managedFactories;
    private final Replies replies;

    /**
     * @param managedFactories the factories of the JMS transaction managers that the route's {@code transacted} steps
     *     may use; those steps join the attempt instead of starting a transaction of their own
     */
    public Delivery(
            Endpoint from, String routeId, Home home, Processor route, List<ConnectionFactory> managedFactories) {
        this.from = from;
        this.routeId = routeId;
        this.home = home;
        this.route = route;
        this.managedFactories = managedFactories;
        this.replies = new Replies(home.endpoint());
        SendWatcher.install(from.getCamelContext());
    }

    /** Makes one attempt on this thread. Whatever the route throws is the outcome, errors included. */
    public Outcome run(Envelope envelope, int attempt, Session session) {
        Exchange exchange = from.createExchange();
        Outbox outbox = new Outbox(home, session, exchange.getExchangeId());
        Scope scope = Scope.current();
        scope.enter(outbox);
        MDC.put(MDC_ROUTE, routeId);
        MDC.put(MDC_MESSAGE, envelope.id());
        MDC.put(MDC_ATTEMPT, Integer.toString(attempt));
        try {
            fill(exchange, envelope, attempt, outbox.session());
            SendWatcher.attach(exchange, outbox);
            // Keeps delay, threads and redelivery on this thread, where a time limit can interrupt them.
            exchange.getExchangeExtension().setTransacted(true);
            List<JmsResourceHolder> holders = new ArrayList<>(managedFactories.size());
            for (ConnectionFactory factory : managedFactories) {
                holders.add(scope.divert(outbox, factory, outbox));
            }
            route.process(exchange);
            Throwable failure = failure(exchange, holders);
            if (failure == null) {
                finish(envelope, exchange, outbox);
            }
            return readyToSend(envelope, outbox.close(failure));
        } catch (Throwable e) {
            return outbox.close(e);
        } finally {
            scope.leave();
            MDC.remove(MDC_ROUTE);
            MDC.remove(MDC_MESSAGE);
            MDC.remove(MDC_ATTEMPT);
            // A flag left by the route would break the next call to the broker.
            Thread.interrupted();
        }
    }

    /** Returns the message as its route would see it, to evaluate an expression on. */
    public Exchange view(Envelope envelope) throws JMSException {
        Exchange exchange = from.createExchange();
        fill(exchange, envelope, envelope.attempt(), null);
        return exchange;
    }

    /** Returns the reply that tells a requester of a dead letter, if the endpoint has {@code transferException}. */
    public Optional<Output> failureReply(Envelope envelope, Throwable cause, Session session) {
        if (!home.endpoint().isTransferException()) {
            return Optional.empty();
        }
        try {
            Exception failure = cause instanceof Exception exception ? exception : new RuntimeCamelException(cause);
            return Optional.ofNullable(replies.to(envelope, view(envelope), session, failure));
        } catch (JMSException | RuntimeException e) {
            // An exception that can't be serialized must not keep its message from the dead-letter queue.
            return Optional.empty();
        }
    }

    /** The exchange stays InOnly even for a request, or the route's own sends would wait for replies. */
    private void fill(Exchange exchange, Envelope envelope, int attempt, @Nullable Session session)
            throws JMSException {
        JmsBinding binding = home.endpoint().getBinding();
        exchange.getExchangeExtension().setFromRouteId(routeId);
        exchange.setProperty(Exchange.BINDING, binding);
        JmsMessage message = new JmsMessage(exchange, envelope.rewound(), session, binding);
        exchange.setIn(message);
        message.setHeader(DroverHeaders.MESSAGE_ID, envelope.id());
        message.setHeader(DroverHeaders.ATTEMPT, attempt);
    }

    private static @Nullable Throwable failure(Exchange exchange, List<JmsResourceHolder> holders) {
        if (exchange.getException() != null) {
            return exchange.getException();
        }
        boolean rolledBack = exchange.isRollbackOnly() || exchange.isRollbackOnlyLast();
        for (JmsResourceHolder holder : holders) {
            rolledBack |= holder.isRollbackOnly();
        }
        if (rolledBack || exchange.getExchangeExtension().isInterrupted()) {
            Throwable caught = exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT, Throwable.class);
            return caught != null ? caught : new RollbackExchangeException("The route asked for a rollback", exchange);
        }
        return null;
    }

    private void finish(Envelope envelope, Exchange exchange, Outbox outbox) throws JMSException {
        var state = exchange.getExchangeExtension();
        if (state.isErrorHandlerHandledSet() && state.isErrorHandlerHandled()) {
            outbox.dropPartialWork();
        }
        Output reply = replies.to(envelope, exchange, outbox.session(), null);
        if (reply != null) {
            outbox.add(reply);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private Outcome readyToSend(Envelope envelope, Outcome outcome) throws JMSException {
        if (outcome instanceof Outcome.Done done) {
            for (Output output : done.outputs()) {
                // With forceSendOriginalMessage an output is the input itself, which hiding headers doesn't reach.
                if (output.message() == envelope.message()) {
                    home.provider().amend(output.message(), Envelope::isDrovers, Map.of());
                }
                home.provider().prepare(output.message(), envelope.received());
            }
        }
        return outcome;
    }
}
