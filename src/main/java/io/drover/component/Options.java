package io.drover.component;

import io.drover.failure.RetryDelays;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The checked options of one endpoint.
 *
 * @param prefetch 0 for adaptive
 * @param window 0 for adaptive
 * @param processingTimeout zero for none
 * @param maxRate 0 for none
 * @param breakerThreshold 0 for no breaker
 */
record Options(
        int minConsumers,
        int maxConsumers,
        int connections,
        int prefetch,
        int window,
        @Nullable String key,
        boolean exclusive,
        int commitBatch,
        RetryDelays retryDelays,
        String deadLetterQueue,
        Duration processingTimeout,
        double maxRate,
        int breakerThreshold) {

    static final int MOST_CONSUMERS = 10_000;
    private static final int MOST_MESSAGES = 1_000_000;

    /** @throws IllegalArgumentException naming the option, its value and what would be right */
    static Options read(String scheme, String queue, Map<Option, String> given) {
        Values values = new Values(given);
        if (!values.flag(Option.TRANSACTED, true)) {
            throw new IllegalArgumentException("option \"transacted\" is false, but without a transaction a crash loses"
                    + " messages. Remove the option, or remove the \"" + scheme + ":\" prefix.");
        }
        boolean competing = Option.CONCURRENT_CONSUMERS.appliesTo(scheme);
        int min = values.count(competing ? Option.CONCURRENT_CONSUMERS : Option.PERFORMERS, 1, MOST_CONSUMERS, 1);
        String key = values.text(Option.KEY);
        if (key != null && !key.contains("${") && !key.contains("$simple{")) {
            throw values.invalid(Option.KEY, "a Simple expression, such as ${header.account}");
        }
        String deadLetterQueue = values.text(Option.DEAD_LETTER_QUEUE);
        if (deadLetterQueue == null) {
            deadLetterQueue = "DLQ." + queue;
        } else if (deadLetterQueue.equals(queue)
                || !isOneQueue(deadLetterQueue)
                || deadLetterQueue.contains("queue:")) {
            throw values.invalid(Option.DEAD_LETTER_QUEUE, "the plain name of one other queue, such as DLQ." + queue);
        }
        return new Options(
                min,
                values.count(Option.MAX_CONCURRENT_CONSUMERS, min, MOST_CONSUMERS, min),
                competing ? values.count(Option.CONNECTIONS, 1, MOST_CONSUMERS, 1) : 1,
                // A prefetch of 0 means the same as 1 here: only the message being worked on.
                values.isUnset(Option.PREFETCH) ? 0 : Math.max(1, values.count(Option.PREFETCH, 0, MOST_MESSAGES, 0)),
                values.count(Option.WINDOW, 1, MOST_MESSAGES, 0),
                key,
                values.flag(Option.EXCLUSIVE, key != null),
                values.count(Option.COMMIT_BATCH, 1, MOST_MESSAGES, MOST_MESSAGES),
                values.parse(
                        Option.RETRY_DELAYS,
                        RetryDelays::parse,
                        "up to 100 durations of up to 30 days, such as 1s,10s,1m, or none"),
                deadLetterQueue,
                values.isOff(Option.PROCESSING_TIMEOUT)
                        ? Duration.ZERO
                        : values.parse(
                                Option.PROCESSING_TIMEOUT, RetryDelays::duration, "a duration such as 30s, or off"),
                values.isOff(Option.MAX_RATE)
                        ? 0
                        : values.parse(Option.MAX_RATE, Options::rate, "messages a second, such as 50 or 0.5, or off"),
                values.isOff(Option.BREAKER_THRESHOLD)
                        ? 0
                        : values.count(Option.BREAKER_THRESHOLD, 0, MOST_MESSAGES, 0));
    }

    /** Whether a name is neither empty, a wildcard nor a list. */
    static boolean isOneQueue(String name) {
        return !name.isBlank() && name.chars().noneMatch(character -> "*>,".indexOf(character) >= 0);
    }

    private static double rate(String text) {
        double rate = new BigDecimal(text).doubleValue();
        if (rate < 0 || Double.isInfinite(rate)) {
            throw new IllegalArgumentException("out of range");
        }
        return rate;
    }

    Options withRetryDelays(RetryDelays delays) {
        return new Options(
                minConsumers,
                maxConsumers,
                connections,
                prefetch,
                window,
                key,
                exclusive,
                commitBatch,
                delays,
                deadLetterQueue,
                processingTimeout,
                maxRate,
                breakerThreshold);
    }

    private record Values(Map<Option, String> given) {
        @Nullable
        String text(Option option) {
            String text = given.get(option);
            boolean asDefault = text == null
                    || (option == Option.BREAKER_THRESHOLD && text.strip().equalsIgnoreCase("on"));
            return text == null || asDefault ? option.defaultValue() : text.strip();
        }

        boolean isUnset(Option option) {
            String text = text(option);
            return text == null || (option.defaultValue() == null && text.equalsIgnoreCase("adaptive"));
        }

        boolean isOff(Option option) {
            String text = text(option);
            return text == null || text.equalsIgnoreCase("off");
        }

        <T> T parse(Option option, Function<String, T> parser, String expected) {
            try {
                return parser.apply(Objects.requireNonNull(text(option)));
            } catch (IllegalArgumentException e) {
                throw invalid(option, expected);
            }
        }

        int count(Option option, int least, int most, int unset) {
            if (isUnset(option)) {
                return unset;
            }
            String expected = "a whole number from " + least + " to " + most;
            int count = parse(option, Integer::parseInt, expected);
            if (count < least || count > most) {
                throw invalid(option, expected);
            }
            return count;
        }

        boolean flag(Option option, boolean unset) {
            String text = text(option);
            if (text != null && !text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
                throw invalid(option, "true or false");
            }
            return text == null ? unset : Boolean.parseBoolean(text);
        }

        IllegalArgumentException invalid(Option option, String expected) {
            return new IllegalArgumentException(
                    "option \"" + option.label() + "\" is \"" + text(option) + "\", but must be " + expected + ".");
        }
    }
}
