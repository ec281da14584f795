package io.drover.delivery;

import java.util.HashMap;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.SafeCopyProperty;
import org.apache.camel.component.jms.JmsEndpoint;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.support.EventNotifierSupport;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/**
 * Diverts an attempt's JMS sends to its outbox. Camel announces each send on the thread that makes it, whichever step
 * or bean that is, so this needs no change to the host's component, endpoints or factory. Exchanges that belong to no
 * attempt pass untouched.
 */
final class SendWatcher extends EventNotifierSupport {
    private static final String OUTBOX = "DroverOutbox";
    private static final String HIDDEN = "DroverHiddenHeaders";
    private static final String HANDLING = "DroverHandledFailure";

    /** Stands in for the outbox on a wire tap's copy, and on copies of that. */
    private enum Tapped implements SafeCopyProperty {
        COPY;

        @Override
        public SafeCopyProperty safeCopy() {
            return this;
        }
    }

    /** A send under way. An interceptor can make others inside it. */
    private record Send(Exchange exchange, Endpoint endpoint) {}

    private record Hidden(Send send, Map<String, Object> headers) {}

    private SendWatcher() {
        setIgnoreCamelContextEvents(true);
        setIgnoreRouteEvents(true);
        setIgnoreServiceEvents(true);
        setIgnoreStepEvents(true);
        setIgnoreExchangeCreatedEvent(true);
        setIgnoreExchangeCompletedEvent(true);
        setIgnoreExchangeRedeliveryEvents(true);
    }

    /** Makes sure that the context has one watcher, and that it is listening. */
    static synchronized void install(CamelContext context) {
        var management = context.getManagementStrategy();
        if (management.getStartedEventNotifiers().stream().noneMatch(SendWatcher.class::isInstance)) {
            management.getEventNotifiers().removeIf(SendWatcher.class::isInstance);
            SendWatcher watcher = new SendWatcher();
            management.addEventNotifier(watcher);
            ServiceHelper.startService(watcher);
        }
        if (management.getStartedEventNotifiers().stream().noneMatch(SendWatcher.class::isInstance)) {
            throw new IllegalStateException("Camel's management strategy is not started, so sends can't be held back");
        }
    }

    static void attach(Exchange exchange, Outbox outbox) {
        exchange.getExchangeExtension().setSafeCopyProperty(OUTBOX, outbox);
    }

    @Override
    public void notify(CamelEvent event) {
        if (!(event instanceof CamelEvent.ExchangeEvent about)) {
            return;
        }
        Exchange exchange = about.getExchange();
        Object carried = carried(exchange);
        if (carried == null) {
            return;
        }
        Outbox outbox = carried instanceof Outbox found ? found : null;
        try {
            if (event instanceof CamelEvent.ExchangeSendingEvent sending) {
                sending(new Send(exchange, sending.getEndpoint()), outbox);
            } else if (event instanceof CamelEvent.ExchangeSentEvent sent) {
                sent(new Send(exchange, sent.getEndpoint()));
            } else if (outbox != null) {
                watchErrorHandler(event, exchange, outbox);
            }
        } catch (RuntimeException e) {
            // Camel only logs what a notifier throws.
            if (outbox != null) {
                outbox.veto(e);
            }
            throw e;
        }
    }

    /** Returns the exchange's outbox, {@link Tapped#COPY}, or null when it has nothing to do with Drover. */
    private static @Nullable Object carried(Exchange exchange) {
        // The thread comes first: a bean's producer template makes exchanges of its own.
        Outbox running = Scope.current().attempt();
        if (running != null) {
            return running;
        }
        Object carried = exchange.getExchangeExtension().getSafeCopyProperty(OUTBOX, SafeCopyProperty.class);
        // Of all the steps that copy an exchange, only wireTap cuts every tie to the original.
        if (carried instanceof Outbox outbox
                && !exchange.isTransacted()
                && exchange.getProperty(ExchangePropertyKey.CORRELATION_ID) == null
                && !exchange.getExchangeId().equals(outbox.exchangeId())) {
            exchange.getExchangeExtension().setSafeCopyProperty(OUTBOX, Tapped.COPY);
            return Tapped.COPY;
        }
        return carried;
    }

    private static void sending(Send send, @Nullable Outbox outbox) {
        JmsEndpoint target = Home.jms(send.endpoint());
        boolean awaitsReply = send.exchange().getPattern().isOutCapable();
        if (target == null) {
            if (outbox != null && HandOffs.losesMessages(send.endpoint().getEndpointUri(), awaitsReply)) {
                outbox.veto(new IllegalStateException(
                        HandOffs.reason(send.endpoint().getEndpointBaseUri())));
            }
            return;
        }
        hideHeaders(send);
        if (outbox == null) {
            return;
        }
        if (awaitsReply && !target.isDisableReplyTo()) {
            Scope.bypass(Home.senderFactory(target));
        } else if (outbox.home().shares(target) && !outbox.delivered()) {
            Scope.current().divert(send, Home.senderFactory(target), outbox);
        }
    }

    private static void hideHeaders(Send send) {
        Map<String, Object> headers = send.exchange().getMessage().getHeaders();
        Map<String, Object> hidden = new HashMap<>(4);
        headers.forEach((name, value) -> {
            if (Envelope.isDrovers(name)) {
                hidden.put(name, value);
            }
        });
        if (!hidden.isEmpty()) {
            hidden.keySet().forEach(headers::remove);
            send.exchange().setProperty(HIDDEN, new Hidden(send, hidden));
        }
    }

    private static void sent(Send send) {
        Scope.current().undivert(send);
        if (send.exchange().getProperty(HIDDEN) instanceof Hidden hidden
                && hidden.send().equals(send)) {
            send.exchange().removeProperty(HIDDEN);
            hidden.headers().forEach(send.exchange().getMessage()::setHeader);
        }
    }

    /** A dead letter channel swallows its own failure. All that shows is that the caught exception has changed. */
    private static void watchErrorHandler(CamelEvent event, Exchange exchange, Outbox outbox) {
        if (!(exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT) instanceof Throwable caught)) {
            return;
        }
        Object handling = exchange.getProperty(HANDLING);
        boolean doCatch = exchange.getProperty(ExchangePropertyKey.EXCEPTION_HANDLED) != null;
        if (event instanceof CamelEvent.ExchangeFailureHandlingEvent) {
            if (handling == null && !doCatch) {
                // A failure in a branch's copy is that branch's own, and its neighbours' sends stand.
                if (exchange.getExchangeId().equals(outbox.exchangeId())) {
                    outbox.failureHandlingBegins();
                }
                exchange.setProperty(HANDLING, caught);
            } else if (handling != null && doCatch) {
                exchange.setProperty(HANDLING, caught);
            } else if (handling != null) {
                outbox.veto(caught);
            }
        } else if (event instanceof CamelEvent.ExchangeFailureHandledEvent handled && !doCatch) {
            exchange.removeProperty(HANDLING);
            if (handled.isDeadLetterChannel() && !caught.equals(handling)) {
                outbox.veto(caught);
            }
        }
    }
}
