package io.drover.app.bench;

import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/**
 * What the user chose that changes a workload's entries.
 *
 * @param size turns a workload's usual number of messages into the one to use
 * @param languages how Drover's routes are written
 * @param prefetches what tuned stock chooses from, ascending
 */
record Choices(IntUnaryOperator size, Set<Language> languages, List<Integer> prefetches) {
    enum Language {
        JAVA,
        YAML
    }

    int messages(int usual) {
        return Math.max(1, size.applyAsInt(usual));
    }

    /** Returns the contender once for each language. */
    Stream<Setup> setups(Contender contender) {
        Setup java = Setup.of(contender);
        return languages.stream().sorted().map(language -> language == Language.YAML ? java.fromYaml() : java);
    }
}
