package io.drover.app;

import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Every {@code drover.*} setting. A constant's name, after {@code DROVER_}, is its environment variable. */
public enum Key {
    BROKER_URL("broker.url", Kind.TEXT, ""),
    BROKER_USER("broker.user", Kind.TEXT, ""),
    BROKER_PASSWORD("broker.password", Kind.TEXT, ""),
    BROKER_TRUST_STORE("broker.trust-store", Kind.TEXT, ""),
    BROKER_TRUST_STORE_PASSWORD("broker.trust-store-password", Kind.TEXT, ""),
    BROKER_KEY_STORE("broker.key-store", Kind.TEXT, ""),
    BROKER_KEY_STORE_PASSWORD("broker.key-store-password", Kind.TEXT, ""),
    EMBEDDED_HOST("embedded.host", Kind.TEXT, "127.0.0.1"),
    EMBEDDED_PORT("embedded.port", Kind.PORT, "61616"),
    MAX_MESSAGE_SIZE("max-message-size", Kind.SIZE, "16MiB"),
    DATA_DIR("data.dir", Kind.TEXT, "data"),
    ROUTES_DIR("routes.dir", Kind.TEXT, "routes"),
    ROUTES_WATCH("routes.watch", Kind.FLAG, "true"),
    HTTP_ENABLED("http.enabled", Kind.FLAG, "true"),
    HTTP_HOST("http.host", Kind.TEXT, "127.0.0.1"),
    HTTP_PORT("http.port", Kind.PORT, "8470"),
    HTTP_ALLOWED_HOSTS("http.allowed-hosts", Kind.TEXT, ""),
    HTTP_TOKEN("http.token", Kind.TEXT, ""),
    LOG_LEVEL("log.level", Kind.LEVEL, "info");

    static final String PREFIX = "drover.";

    /** What a value must look like, and how to say so. */
    enum Kind {
        TEXT("text", value -> true),
        FLAG("true or false", matching("true|false")),
        LEVEL("error, warn, info or debug", matching("error|warn|info|debug")),
        PORT("a port from 0 (any free one) to 65535", matching("\\d{1,5}").and(v -> Integer.parseInt(v) <= 65_535)),
        SIZE(
                "a size from 1KiB to 1024MiB, such as 16MiB",
                matching("[1-9]\\d{0,6} ?[KM]iB").and(value -> bytes(value) <= 1L << 30));

        private final String expected;

        @SuppressWarnings("ImmutableEnumChecker") // The predicates hold no state.
        private final Predicate<String> accepts;

        Kind(String expected, Predicate<String> accepts) {
            this.expected = expected;
            this.accepts = accepts;
        }

        static long bytes(String size) {
            int shift = size.toUpperCase(Locale.ROOT).endsWith("KIB") ? 10 : 20;
            return Long.parseLong(size.substring(0, size.length() - 3).strip()) << shift;
        }

        private static Predicate<String> matching(String pattern) {
            return value -> Pattern.compile(pattern, Pattern.CASE_INSENSITIVE)
                    .matcher(value)
                    .matches();
        }
    }

    private final String property;
    private final Kind kind;
    private final String fallback;

    Key(String name, Kind kind, String fallback) {
        this.property = PREFIX.concat(name);
        this.kind = kind;
        this.fallback = fallback;
    }

    /** Returns the name in the settings file, such as {@code drover.broker.url}. */
    public String property() {
        return property;
    }

    /** Returns the environment variable that overrides the file, such as {@code DROVER_BROKER_URL}. */
    public String variable() {
        return "DROVER_".concat(name());
    }

    String fallback() {
        return fallback;
    }

    /** Returns the value to use. Spaces round it are invisible in an editor, so only a password keeps them. */
    String checked(String raw, String source) {
        String value = name().endsWith("PASSWORD") ? raw : raw.strip();
        if (value.isEmpty()) {
            return fallback;
        }
        if (!kind.accepts.test(value)) {
            throw new UserError(source + ": " + property + " is \"" + value + "\", but must be " + kind.expected + ".");
        }
        return value;
    }
}
