package io.drover.app.dead;

import io.drover.app.HomeOption;
import io.drover.app.QueueName;
import io.drover.app.Settings;
import io.drover.app.UserError;
import io.drover.app.remote.Instance;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.util.json.JsonObject;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** What every {@code dead} command takes: which queue, and which of its letters. */
final class DeadOptions {
    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Mixin
    private final HomeOption home = new HomeOption();

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "QUEUE",
            converter = QueueName.class,
            description = "The queue that the messages failed on, or the id of a running route.")
    private @Nullable String queue;

    @Option(
            names = "--dlq",
            paramLabel = "NAME",
            converter = QueueName.class,
            description = "The dead-letter queue. Default: the running route's, or DLQ.<queue>.")
    private @Nullable String deadLetterQueue;

    @Option(
            names = "--cause",
            paramLabel = "TEXT",
            description = "Only letters whose error contains this, in any case.")
    private @Nullable String cause;

    @Option(names = "--id", paramLabel = "ID", description = "Only the letter with this id. Can be repeated.")
    private List<String> ids = new ArrayList<>();

    @Option(
            names = "--older-than",
            paramLabel = "AGE",
            converter = Age.class,
            description = "Only letters that failed longer ago than this: 90s, 15m, 2h, 7d.")
    private @Nullable Duration olderThan;

    @Option(
            names = "--newer-than",
            paramLabel = "AGE",
            converter = Age.class,
            description = "Only letters that failed within this time.")
    private @Nullable Duration newerThan;

    @Option(names = "--limit", paramLabel = "N", description = "Only the oldest N that match, of each queue.")
    private @Nullable Long limit;

    /** An age needs its unit: read as Camel reads a bare 7, {@code purge --older-than 7} would delete everything. */
    static final class Age implements ITypeConverter<Duration> {
        private static final Pattern FORM = Pattern.compile("(\\d{1,6}) ?([smhd])");
        private static final Map<String, Integer> SECONDS = Map.of("s", 1, "m", 60, "h", 3_600, "d", 86_400);

        @Override
        public Duration convert(String text) {
            Matcher age = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
            if (!age.matches()) {
                throw new TypeConversionException("\"" + text + "\" is not an age such as 90s, 15m, 2h or 7d");
            }
            return Duration.ofSeconds(Long.parseLong(age.group(1)) * SECONDS.getOrDefault(age.group(2), 0));
        }
    }

    Settings settings() {
        return home.settings();
    }

    /** Ages count from now, so that one selection means the same letters before and after a question. */
    Selection selection(long limitWithoutIds) {
        long now = System.currentTimeMillis();
        if (limit != null && limit < 1) {
            throw wrong("--limit is " + limit + ", but must be at least 1");
        }
        Selection selection =
                Selection.ALL.limit(limit != null ? limit : ids.isEmpty() ? limitWithoutIds : Long.MAX_VALUE);
        if (cause != null) {
            if (cause.isBlank()) {
                throw wrong("--cause is empty, which would match every letter");
            }
            selection = selection.causeContains(cause);
        }
        if (!ids.isEmpty()) {
            selection =
                    selection.withIds(Set.copyOf(ids.stream().map(String::strip).toList()));
        }
        if (olderThan != null) {
            selection = selection.failedBefore(now - olderThan.toMillis());
        }
        return newerThan == null ? selection : selection.failedSince(now - newerThan.toMillis());
    }

    /** Returns the queue that was named. */
    DeadQueue one(Settings settings) {
        if (queue == null) {
            throw wrong("Missing required parameter: 'QUEUE'");
        }
        String name = queue;
        if (deadLetterQueue != null) {
            if (deadLetterQueue.equals(name)) {
                throw wrong("QUEUE is where the messages failed, so it can't be the same as --dlq");
            }
            return new DeadQueue(name, deadLetterQueue);
        }
        List<JsonObject> routes = running(settings);
        for (String field : List.of("queue", "id", "deadLetterQueue")) {
            List<DeadQueue> found = queuesOf(routes.stream().filter(route -> name.equals(route.getString(field))));
            if (found.size() > 1) {
                throw wrong("\"" + name
                        + "\" fits several routes. Name the source queue, and its dead-letter queue with --dlq");
            } else if (found.size() == 1) {
                return found.get(0);
            }
        }
        String source = name.replaceFirst("^DLQ\\.(?=.)", "");
        return new DeadQueue(source, DeadQueue.PREFIX + source);
    }

    /** Returns the queue that was named, or else each one that the running routes or the broker know. */
    List<DeadQueue> any(Settings settings, DeadLetters letters) throws JMSException {
        if (queue != null) {
            return List.of(one(settings));
        } else if (deadLetterQueue != null) {
            return List.of(new DeadQueue("", deadLetterQueue));
        }
        List<DeadQueue> known = queuesOf(running(settings).stream());
        List<DeadQueue> all = new ArrayList<>();
        for (List<DeadQueue> source : List.of(known, letters.discover().orElseGet(() -> orRefuse(known)))) {
            source.stream()
                    .filter(found -> all.stream().noneMatch(have -> have.name().equals(found.name())))
                    .forEachOrdered(all::add);
        }
        return all;
    }

    private static List<DeadQueue> orRefuse(List<DeadQueue> known) {
        if (known.isEmpty()) {
            throw new UserError("no instance is running and the broker doesn't list its queues. Name the QUEUE.");
        }
        return known;
    }

    private static List<JsonObject> running(Settings settings) {
        return Instance.find(settings)
                .map(instance -> List.copyOf(instance.routes()))
                .orElse(List.of());
    }

    private static List<DeadQueue> queuesOf(Stream<JsonObject> routes) {
        return routes.map(route -> new DeadQueue(route.getString("queue"), route.getString("deadLetterQueue")))
                .distinct()
                .toList();
    }

    ParameterException wrong(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
