package io.drover.delivery;

import io.drover.provider.Output;
import java.util.List;

/** How one attempt ended. */
public sealed interface Outcome {
    /** The route finished, and these sends belong in the transaction that acknowledges the message. */
    record Done(List<Output> outputs) implements Outcome {}

    /** The route failed, and none of its sends will be made. */
    record Failed(Throwable cause) implements Outcome {}
}
