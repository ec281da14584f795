package io.drover.app;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A failure that the user can mend. The command prints its message, with no stack trace, and exits with 1. */
public class UserError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** @param message names the thing, the value that it got and what would be right */
    public UserError(String message) {
        super(message);
    }

    public UserError(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Returns the innermost message among a failure's causes, which is the one that says what happened. */
    public static String reason(Throwable failure) {
        String reason = failure.getClass().getSimpleName();
        for (Throwable cause : causes(failure)) {
            String message = cause.getMessage();
            if (message != null && !message.isBlank()) {
                reason = message;
            }
        }
        return reason.strip().replaceAll("\\s*\\R\\s*", " ");
    }

    /** Returns a failure and its causes, outermost first. */
    public static List<Throwable> causes(Throwable failure) {
        List<Throwable> causes = new ArrayList<>();
        for (Throwable cause = failure; cause != null && !causes.contains(cause); cause = cause.getCause()) {
            causes.add(cause);
        }
        return causes;
    }

    /** Returns whether a failure, or one of its causes, has this type. */
    public static boolean causedBy(Throwable failure, Class<? extends Throwable> type) {
        return causes(failure).stream().anyMatch(type::isInstance);
    }
}
