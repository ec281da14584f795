package io.drover.failure;

import io.drover.delivery.Envelope;
import io.drover.provider.Output;
import java.time.Duration;
import java.util.List;

/** What is to become of a message after an attempt. */
public sealed interface Verdict {
    /** What a settlement amounts to. */
    enum Kind {
        COMPLETED,
        RETRY,
        DEAD_LETTER
    }

    /**
     * Acknowledge it, together with these sends.
     *
     * @param careful whether each send is to be confirmed, so that a refusal is traced to this message
     * @param probe whether the attempt was the breaker's probe
     */
    record Settle(Envelope envelope, Kind kind, List<Output> outputs, boolean careful, boolean probe)
            implements Verdict {}

    /** Keep it in its place, and try it again after this wait. */
    record Again(Duration delay) implements Verdict {}

    /** The attempt is void, through a stop or a lost connection. Leave the message to the broker, uncharged. */
    record Voided() implements Verdict {}
}
