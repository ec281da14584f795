package io.drover.component;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds what a misspelt name was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** Returns the known name that is fewest edits away, ignoring case, unless none is near enough to be meant. */
    public static Optional<String> nearest(String name, Collection<String> known) {
        int limit = Math.max(2, name.length() / 3);
        return known.stream()
                .filter(candidate -> Math.abs(candidate.length() - name.length()) <= limit)
                .filter(candidate -> distance(name, candidate) <= limit)
                .min(Comparator.<String>comparingInt(candidate -> distance(name, candidate))
                        .thenComparing(Comparator.naturalOrder()));
    }

    private static int distance(String first, String second) {
        int[] row = IntStream.rangeClosed(0, second.length()).toArray();
        for (int i = 0; i < first.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < second.length(); j++) {
                int replace = diagonal + (first.regionMatches(true, i, second, j, 1) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replace, Math.min(row[j], row[j + 1]) + 1);
            }
        }
        return row[second.length()];
    }
}
