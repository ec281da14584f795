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
        String line = error.substring(0, Math.min(firstLineEnd(error), 1_000));
        int split = line.indexOf(": ") + 1;
        if (split == 0 && line.indexOf(' ') < 0) {
            return shorten(line);
        }
        String type = line.lastIndexOf(' ', split - 1) < 0 ? line.substring(0, split) : "";
        StringBuilder cause = new StringBuilder(type);
        // No regular expression, since this runs for every letter of a long queue.
        int start = type.length();
        while (start < line.length()) {
            int end = start;
            boolean digit = false;
            for (; end < line.length() && inWord(line.charAt(end)); end++) {
                digit |= Character.isDigit(line.charAt(end));
            }
            end = Math.max(end, start + 1);
            if (digit && !isCode(line, start, end)) {
                cause.append('#');
            } else {
                cause.append(line, start, end);
            }
            start = end;
        }
        return shorten(cause.toString());
    }

    private static int firstLineEnd(String text) {
        int end = text.replace('\r', '\n').indexOf('\n');
        return end < 0 ? text.length() : end;
    }

    private static boolean inWord(char c) {
        return c < 128 && (Character.isLetterOrDigit(c) || c == '-' || c == '_');
    }

    private static boolean isCode(String line, int start, int end) {
        return end - start <= 5
                && NAMES_A_CODE
                        .matcher(line)
                        .region(Math.max(0, start - 9), start)
                        .find();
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
