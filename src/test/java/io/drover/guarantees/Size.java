package io.drover.guarantees;

/** How hard the suite tries: briefly in {@code mvn verify}, and in full with {@code -Dthorough}. */
final class Size {
    static final String THOROUGH = "thorough";

    private Size() {}

    static int of(int brief, int thorough) {
        return Boolean.getBoolean(THOROUGH) ? thorough : brief;
    }
}
