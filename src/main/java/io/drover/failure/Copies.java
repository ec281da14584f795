package io.drover.failure;

import io.drover.DroverHeaders;
import io.drover.delivery.Envelope;
import io.drover.provider.Output;
import io.drover.provider.Provider;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.CamelExchangeException;
import org.apache.camel.CamelExecutionException;
import org.apache.camel.RuntimeCamelException;

/** Makes the retry copies and dead letters of one route. Each is the received message itself, with its body unread. */
public final class Copies {
    /** On a retry copy: when it is due, in milliseconds since the epoch. */
    static final String DUE_AT = "DroverDueAt";

    private static final int LONGEST_ERROR = 1_000;
    private static final int LONGEST_TRACE = 8_000;
    private static final int DEEPEST_CAUSE = 20;

    private final Provider provider;
    private final String routeId;
    private final String queue;
    private final String deadLetterQueue;

    public Copies(Provider provider, String routeId, String queue, String deadLetterQueue) {
        this.provider = provider;
        this.routeId = routeId;
        this.queue = queue;
        this.deadLetterQueue = deadLetterQueue;
    }

    /** The copy that waits in a retry queue. */
    Output retry(Envelope envelope, int nextAttempt, Duration delay, Session session) throws JMSException {
        Map<String, Object> properties = identity(envelope, nextAttempt);
        properties.put(DUE_AT, System.currentTimeMillis() + delay.toMillis());
        return copy(
                envelope, properties, session.createQueue(RetryDelays.queue(delay, queue)), envelope.remainingLife());
    }

    /** A retry copy that is due, on its way back to the route's queue. */
    Output due(Envelope envelope, Session session) throws JMSException {
        return copy(
                envelope, identity(envelope, envelope.attempt()), session.createQueue(queue), envelope.remainingLife());
    }

    Output deadLetter(Envelope envelope, int attempt, Throwable cause, Session session) throws JMSException {
        StringWriter trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        Map<String, Object> properties = identity(envelope, attempt);
        properties.put(DroverHeaders.ERROR, summary(cause));
        properties.put(DroverHeaders.STACK_TRACE, capped(trace.toString(), LONGEST_TRACE));
        properties.put(DroverHeaders.SOURCE_QUEUE, queue);
        properties.put(DroverHeaders.ROUTE_ID, routeId);
        properties.put(DroverHeaders.FAILED_AT, System.currentTimeMillis());
        return copy(envelope, properties, session.createQueue(deadLetterQueue), 0);
    }

    private static Map<String, Object> identity(Envelope envelope, int attempt) {
        return new HashMap<>(Map.of(DroverHeaders.MESSAGE_ID, envelope.id(), DroverHeaders.ATTEMPT, attempt));
    }

    private Output copy(Envelope envelope, Map<String, Object> properties, Destination to, long timeToLive)
            throws JMSException {
        Message message = envelope.rewound();
        provider.amend(message, Envelope::isDrovers, properties);
        return Output.persistent(to, message, envelope.priority(), timeToLive);
    }

    /** Returns a failure and its causes, outermost first. */
    static List<Throwable> chain(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST_CAUSE)
                .toList();
    }

    /** Returns one line on a failure, without the wrappers that Camel puts round it. */
    static String summary(Throwable failure) {
        Throwable shown = chain(failure).stream()
                .filter(cause -> cause.getCause() == null || !isWrapper(cause))
                .findFirst()
                .orElse(failure);
        String text = shown.getClass().getName() + (shown.getMessage() == null ? "" : ": " + shown.getMessage());
        return capped(text, LONGEST_ERROR).replaceAll("\\p{Cc}", " ");
    }

    private static boolean isWrapper(Throwable failure) {
        return failure.getClass() == RuntimeCamelException.class
                || failure instanceof CamelExecutionException
                || failure.getClass() == CamelExchangeException.class;
    }

    private static String capped(String text, int limit) {
        if (text.length() <= limit) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(limit - 1)) ? limit - 1 : limit);
    }
}
