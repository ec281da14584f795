package io.drover;

/** Names of the headers that a route sees and of the JMS properties on retry copies and dead letters. */
public final class DroverHeaders {
    /** Every name below starts with this. Such headers are kept off a route's JMS outputs. */
    public static final String PREFIX = "Drover";

    /** The message's first JMS id, kept through retries and replay. Deduplicate outside effects by it. */
    public static final String MESSAGE_ID = "DroverMessageId";

    /** The number of this attempt, from 1. On a dead letter, the number of its last attempt. */
    public static final String ATTEMPT = "DroverAttempt";

    /** On a dead letter: the cause as {@code class: message}, at most 1,000 characters. */
    public static final String ERROR = "DroverError";

    /** On a dead letter: the cause's stack trace, at most 8,000 characters. */
    public static final String STACK_TRACE = "DroverStackTrace";

    /** On a dead letter: the queue that it was consumed from. */
    public static final String SOURCE_QUEUE = "DroverSourceQueue";

    /** On a dead letter: the route that gave up on it. */
    public static final String ROUTE_ID = "DroverRouteId";

    /** On a dead letter: when its last attempt failed, in milliseconds since the epoch. */
    public static final String FAILED_AT = "DroverFailedAt";

    private DroverHeaders() {}
}
