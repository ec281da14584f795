package io.drover.app;

import java.util.Collection;
import java.util.Optional;

final class Spelling {
    private Spelling() {}

    static Optional<String> nearest(String word, Collection<String> known) {
        return known.stream().filter(word::equalsIgnoreCase).findFirst();
    }
}
