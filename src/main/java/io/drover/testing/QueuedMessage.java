package io.drover.testing;

import io.drover.DroverHeaders;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An output or a dead letter, as the broker had it.
 *
 * @param body a {@code String}, {@code byte[]} or {@code Map}, according to the JMS message type; null for none
 * @param headers its JMS properties, with {@code JMSCorrelationID} and {@code JMSType} where they are set
 */
public record QueuedMessage(@Nullable Object body, Map<String, Object> headers) {
    /** Returns the body as text, reading bytes as UTF-8; empty if there is no body. */
    public String text() {
        if (body instanceof byte[] bytes) {
            return new String(bytes, StandardCharsets.UTF_8);
        }
        return body == null ? "" : body.toString();
    }

    /** Returns a dead letter's cause as {@code class: message}; empty for any other message. */
    public String error() {
        return headers.getOrDefault(DroverHeaders.ERROR, "").toString();
    }

    /** Returns how often a dead letter was tried; 0 for any other message. */
    public int attempts() {
        return headers.get(DroverHeaders.ATTEMPT) instanceof Number attempt ? attempt.intValue() : 0;
    }
}
