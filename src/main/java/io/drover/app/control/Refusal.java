package io.drover.app.control;

/** A request that gets an HTTP error, with a sentence for the person who made it. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;

    Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }
}
