package io.drover.app.routes;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.nodes.Node;

/**
 * A piece of a route file that is loaded, compared and replaced as a whole.
 *
 * @param name a route's id or a bean's name
 * @param nodes what Camel is given; for a route, its file's {@code onException} and the like come first
 * @param leaves the values of all those nodes
 */
record Part(Kind kind, String name, String file, int line, List<Node> nodes, List<Leaf> leaves) {
    enum Kind {
        ROUTE,
        BEAN,
        /** Applies to the whole context, which reads it once. */
        GLOBAL
    }

    /** Options that a running Drover route can take on. */
    private static final String COUNTS = "concurrentConsumers|maxConcurrentConsumers|performers";

    private static final String RATE = "maxRate";
    private static final String FROM = "(/route)?/from";

    List<String> meaning() {
        return leaves.stream().map(Leaf::meaning).toList();
    }

    /** Returns whether the two differ in nothing that needs a restart. */
    boolean runsLike(Part other) {
        return meaningWithout(COUNTS + "|" + RATE).equals(other.meaningWithout(COUNTS + "|" + RATE));
    }

    /** Of two routes that run alike, returns whether their number of consumers differs. */
    boolean differsInCount(Part other) {
        return !meaningWithout(RATE).equals(other.meaningWithout(RATE));
    }

    /** Of two routes that run alike, returns whether their rate limit differs. */
    boolean differsInRate(Part other) {
        return !meaningWithout(COUNTS).equals(other.meaningWithout(COUNTS));
    }

    private List<String> meaningWithout(String options) {
        if (leaves.stream().noneMatch(leaf -> leaf.meaning().matches(FROM + "/uri=(competing|dispatcher):.*"))) {
            return meaning();
        }
        Pattern parameter = Pattern.compile(FROM + "/parameters(/(" + options + "))?");
        return leaves.stream()
                .filter(leaf -> !parameter.matcher(leaf.path()).matches())
                .map(leaf -> leaf.path().matches(FROM + "/uri")
                        ? leaf.meaning().replaceFirst("\\?", "&").replaceAll("&(" + options + ")=[^&]*", "")
                        : leaf.meaning())
                .toList();
    }

    /** Returns whether a value holds this word, as any reference to a bean of that name does. */
    boolean mentions(String word) {
        Pattern whole = whole(word);
        return leaves.stream()
                .filter(leaf -> !leaf.path().matches("(/route)?/(id|description)|/name"))
                .anyMatch(leaf -> whole.matcher(leaf.value()).find());
    }

    /** Returns the first line where this word is a key or stands in a value. */
    Optional<Integer> lineOf(String word) {
        Pattern whole = whole(word);
        return leaves.stream()
                .filter(leaf -> whole.matcher(leaf.meaning()).find())
                .findFirst()
                .map(Leaf::line);
    }

    private static Pattern whole(String word) {
        return Pattern.compile("(?<![\\w-])" + Pattern.quote(word) + "(?![\\w-])");
    }

    /** Returns the start of a message about this part, such as {@code routes/a.yaml:7: route "orders": }. */
    String at(int line) {
        return file + ":" + line + ": "
                + switch (kind) {
                    case ROUTE -> "route \"" + name + "\": ";
                    case BEAN -> "bean \"" + name + "\": ";
                    case GLOBAL -> name + ": ";
                };
    }
}
