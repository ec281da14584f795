package io.drover.failure;

import java.time.DateTimeException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.camel.util.TimeUtils;

/** The waits before a message's retries, one for each. */
public record RetryDelays(List<Duration> delays) {
    static final Duration LONGEST = Duration.ofDays(30);
    private static final int MOST = 100;
    private static final Duration DEFAULT_PARKING = Duration.ofSeconds(1);

    /** Reads a list such as {@code 1s,10s,1m}, or {@code none}. */
    public static RetryDelays parse(String text) {
        if (text.strip().equalsIgnoreCase("none")) {
            return new RetryDelays(List.of());
        }
        String[] parts = text.split(",", MOST + 1);
        if (parts.length > MOST) {
            throw new IllegalArgumentException("more than " + MOST + " delays");
        }
        return new RetryDelays(Arrays.stream(parts).map(RetryDelays::duration).toList());
    }

    /** Reads one duration as Camel does, up to 30 days. */
    public static Duration duration(String text) {
        String clean = text.strip().toLowerCase(Locale.ROOT);
        // Camel's parser skips what it doesn't know, so that "1sec2" or "5x" would pass for something.
        if (!clean.matches("\\d{1,10}|(\\d{1,10}(ms|[dhms])){1,5}|p[\\ddhmst.]{2,40}")) {
            throw new IllegalArgumentException("\"" + text + "\" is not a duration");
        }
        Duration duration;
        try {
            duration = clean.startsWith("p") ? Duration.parse(clean) : TimeUtils.toDuration(clean);
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException("\"" + text + "\" is not a duration", e);
        }
        if (duration.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("\"" + text + "\" is longer than 30 days");
        }
        return Duration.ofMillis(duration.toMillis());
    }

    /** Returns the wait after this attempt has failed, or nothing if it was the last. */
    Optional<Duration> after(int attempt) {
        return attempt <= delays.size() ? Optional.of(delays.get(attempt - 1)) : Optional.empty();
    }

    /** Returns the wait after a failure that is not charged. */
    Duration parking() {
        return delays.isEmpty() ? DEFAULT_PARKING : delays.get(0);
    }

    public RetryDelays cappedAt(Duration limit) {
        return new RetryDelays(delays.stream()
                .map(delay -> delay.compareTo(limit) > 0 ? limit : delay)
                .toList());
    }

    /** Names a retry queue. Equal delays get the same name however they were written. */
    static String queue(Duration delay, String source) {
        return "RETRY." + label(delay) + "." + source;
    }

    static String label(Duration delay) {
        long millis = delay.toMillis();
        if (millis == 0 || millis % 1000 != 0) {
            return millis + "ms";
        }
        if (millis % 60_000 != 0) {
            return delay.toSeconds() + "s";
        }
        return millis % 3_600_000 != 0 ? delay.toMinutes() + "m" : delay.toHours() + "h";
    }
}
