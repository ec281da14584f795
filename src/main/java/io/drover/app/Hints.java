package io.drover.app;

import io.drover.component.Spelling;
import java.util.Collection;

/** The last sentence of a message about a name that isn't known. */
public final class Hints {
    private Hints() {}

    /** Suggests the known name that was probably meant, or else gives the other advice. */
    public static String nearest(String name, Collection<String> known, String otherwise) {
        return Spelling.nearest(name, known)
                .map(nearest -> "Did you mean \"" + nearest + "\"?")
                .orElse(otherwise);
    }
}
