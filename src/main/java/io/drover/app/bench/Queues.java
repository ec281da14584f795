package io.drover.app.bench;

import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The queues of one run. Their random stem keeps them apart from everything else on a shared broker. */
record Queues(String stem) {
    static Queues fresh() {
        return new Queues("drover.bench." + UUID.randomUUID().toString().substring(0, 13));
    }

    String input() {
        return stem + ".in";
    }

    String output() {
        return stem + ".out";
    }

    String dead() {
        return "DLQ." + input();
    }

    /** Returns these and every queue that a route with default options, or a {@code dead} command, may add. */
    List<String> all() {
        Stream<String> added = Stream.of(
                        "RETRY.1s.",
                        "RETRY.10s.",
                        "RETRY.1m.",
                        "DROVER.delays.",
                        "DROVER.crashes.",
                        "DROVER.pass.DLQ.",
                        "DROVER.aside.DLQ.")
                .map(prefix -> prefix + input());
        return Stream.concat(Stream.of(input(), output(), dead()), added).toList();
    }
}
