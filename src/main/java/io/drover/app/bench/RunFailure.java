package io.drover.app.bench;

/** A run has no figure, because its output was wrong or it didn't finish. */
final class RunFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    RunFailure(String reason) {
        super(reason);
    }
}
