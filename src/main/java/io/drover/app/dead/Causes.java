package io.drover.app.dead;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Counts letters by cause, in bounded memory however many different causes there are. */
public final class Causes {
    static final int MOST_GROUPS = 1_000;
    private static final int LONGEST_CAUSE = 200;
    private static final Pattern WORD_WITH_DIGIT = Pattern.compile("(?<![\\w-])(?=[\\w-]*\\d)[\\w-]+");
    private static final Pattern NAMES_A_CODE = Pattern.compile("(?i)(status|code|http|state)[ :=\\[]{1,3}$");

    /**
     * Letters with one cause and one source queue.
     *
     * @param oldest when the first of them failed, in milliseconds since the epoch
     * @param exampleId the id of the first of them in the queue
     */
    public record Group(String cause, String source, long count, long oldest, long newest, String exampleId) {
        private Group plus(Group other) {
            return new Group(
                    cause,
                    source,
                    count + other.count,
                    Math.min(oldest, other.oldest),
                    Math.max(newest, other.newest),
                    exampleId);
        }
    }

    private final Map<List<String>, Group> groups = new HashMap<>();

    /**
     * Returns an error's first line with {@code #} for its ids and numbers, so that "order 17 has no lines" and "order
     * 18 has no lines" count as one cause. Class names and status codes tell causes apart, so they stay.
     */
    static String of(String error) {
        String line = error.substring(0, Math.min(error.length(), 1_000))
                .lines()
                .findFirst()
                .orElse("");
        int split = line.indexOf(": ") + 1;
        if (split == 0 && line.indexOf(' ') < 0) {
            return shorten(line);
        }
        String type = line.lastIndexOf(' ', split - 1) < 0 ? line.substring(0, split) : "";
        String message = line.substring(type.length());
        return shorten(type
                + WORD_WITH_DIGIT.matcher(message).replaceAll(word -> {
                    boolean code = word.end() - word.start() <= 5
                            && NAMES_A_CODE
                                    .matcher(message)
                                    .region(Math.max(0, word.start() - 9), word.start())
                                    .find();
                    return code ? "$0" : "#";
                }));
    }

    private static String shorten(String cause) {
        return cause.codePointCount(0, cause.length()) <= LONGEST_CAUSE
                ? cause
                : cause.substring(0, cause.offsetByCodePoints(0, LONGEST_CAUSE));
    }

    void add(Letter letter) {
        add(of(letter.error()), letter.source(), letter.failedAt(), letter.id());
    }

    void add(String cause, String source, long failedAt, String id) {
        List<String> key = List.of(cause, source);
        if (groups.size() >= MOST_GROUPS && !groups.containsKey(key)) {
            key = List.of("(other causes)", "");
        }
        groups.merge(key, new Group(key.get(0), key.get(1), 1, failedAt, failedAt, id), Group::plus);
    }

    /** Returns the groups, largest first. */
    List<Group> groups() {
        return groups.values().stream()
                .sorted(Comparator.comparingLong(Group::count).reversed().thenComparing(Group::cause))
                .toList();
    }
}
