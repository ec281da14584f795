package io.drover.delivery;

import io.drover.provider.Output;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.component.jms.JmsEndpoint;
import org.jspecify.annotations.Nullable;
import org.springframework.jms.support.destination.DestinationResolver;
import org.springframework.jms.support.destination.DynamicDestinationResolver;

/** Answers requests as camel-jms would, but as one more output of the transaction. */
final class Replies {
    private final JmsEndpoint endpoint;
    private final DestinationResolver resolver;

    Replies(JmsEndpoint endpoint) {
        this.endpoint = endpoint;
        this.resolver =
                Objects.requireNonNullElseGet(endpoint.getDestinationResolver(), DynamicDestinationResolver::new);
    }

    /**
     * Returns the reply that a request is owed, or null if the message is no request.
     *
     * @param failure what to send instead of the exchange's message
     */
    @Nullable
    Output to(Envelope request, Exchange exchange, Session session, @Nullable Exception failure) throws JMSException {
        Destination destination = destination(request, session);
        if (destination == null) {
            return null;
        }
        String correlation = request.message().getJMSCorrelationID();
        exchange.getMessage().getHeaders().keySet().stream()
                .filter(Envelope::isDrovers)
                .toList()
                .forEach(exchange.getMessage()::removeHeader);
        Message reply = endpoint.getBinding().makeJmsMessage(exchange, exchange.getMessage(), session, failure);
        boolean byId = endpoint.isUseMessageIDAsCorrelationID() || correlation == null || correlation.isEmpty();
        reply.setJMSCorrelationID(byId ? request.id() : correlation);
        reply.setJMSReplyTo(null);
        boolean explicit = endpoint.isExplicitQosEnabled();
        return new Output(
                destination,
                reply,
                endpoint.isReplyToDeliveryPersistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT,
                explicit && endpoint.getPriority() >= 0 ? endpoint.getPriority() : Message.DEFAULT_PRIORITY,
                explicit ? Math.max(0, endpoint.getTimeToLive()) : 0,
                0);
    }

    private @Nullable Destination destination(Envelope request, Session session) throws JMSException {
        if (endpoint.isDisableReplyTo()) {
            return null;
        }
        Destination destination = endpoint.getReplyTo() != null
                ? resolver.resolveDestinationName(session, endpoint.getReplyTo(), false)
                : request.replyTo();
        // A reply to the queue that is being consumed would come round for ever.
        boolean loops = destination != null
                && !endpoint.isReplyToSameDestinationAllowed()
                && destination.equals(request.message().getJMSDestination());
        return loops ? null : destination;
    }
}
