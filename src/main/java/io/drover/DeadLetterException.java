package io.drover;

import org.jspecify.annotations.Nullable;

/**
 * Says that the message itself is at fault, so that trying again is pointless. When this is thrown from a route, or is
 * among the causes of what is thrown, the message goes straight to the dead-letter queue and the breaker ignores it.
 */
public class DeadLetterException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** @param reason what is wrong with the message; operators read it in {@code DroverError} */
    public DeadLetterException(String reason) {
        super(reason);
    }

    /**
     * @param reason what is wrong with the message; operators read it in {@code DroverError}
     * @param cause the failure that showed it
     */
    public DeadLetterException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }
}
