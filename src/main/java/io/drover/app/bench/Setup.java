package io.drover.app.bench;

/**
 * A contender and how its route is written.
 *
 * @param yaml whether the route is loaded from YAML rather than built in Java
 * @param observed whether metrics, JMX and health checks are on
 * @param prefetch tuned stock's prefetch
 * @param options endpoint options to add, each starting with {@code &}
 */
record Setup(Contender contender, boolean yaml, boolean observed, int prefetch, String options) {
    static Setup of(Contender contender) {
        return new Setup(contender, false, contender.drover(), 1000, "");
    }

    Setup fromYaml() {
        return new Setup(contender, true, observed, prefetch, options);
    }

    Setup unobserved() {
        return new Setup(contender, yaml, false, prefetch, options);
    }

    Setup withPrefetch(int count) {
        return new Setup(contender, yaml, observed, count, options);
    }

    Setup withOptions(String added) {
        return new Setup(contender, yaml, observed, prefetch, added);
    }

    String label() {
        return contender.label() + (yaml ? " (YAML)" : "");
    }
}
