package io.drover.app.control;

import io.drover.DroverRoute;
import io.drover.RouteStatus;
import io.drover.app.Settings;
import io.drover.app.Terminal;
import io.drover.app.dead.DeadLetters;
import io.drover.app.dead.DeadQueue;
import io.drover.app.dead.Selection;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The calls under {@code /api/}, which the commands and the console share. Each returns a value to send as JSON. */
final class Api {
    private static final int LETTERS_SHOWN = 5;
    private static final int CHARACTERS_SHOWN = 20_000;

    record Status(String instance, long uptimeSeconds, List<String> problems, List<RouteView> routes) {}

    private final Logger log = LoggerFactory.getLogger(Api.class);
    private final CamelContext context;
    private final Settings settings;
    private final Monitor monitor;
    private final Supplier<List<String>> problems;
    private final String instance;
    private final Semaphore glances = new Semaphore(2);
    private final long started = Monitor.now();

    Api(CamelContext context, Settings settings, Monitor monitor, Supplier<List<String>> problems, String instance) {
        this.context = context;
        this.settings = settings;
        this.monitor = monitor;
        this.problems = problems;
        this.instance = instance;
    }

    /** Answers a call that changes nothing and shows no message body. */
    Object get(String call, Map<String, String> query) throws JMSException, IOException {
        return switch (call) {
            case "status" -> new Status(instance, (Monitor.now() - started) / 1000, problems.get(), monitor.routes());
            case "history" -> monitor.history(route(query).status().routeId());
            case "dead" -> glance(query);
            default -> throw new Refusal(404, "there is no such call, or it needs POST.");
        };
    }

    /** Answers a caller who has the token. */
    Object post(String call, Map<String, String> query) throws JMSException, IOException {
        return switch (call) {
            case "unlock" -> Map.of();
            case "pause" -> {
                route(query).pause();
                yield done("Paused " + query.get("route") + ". Work that has started will finish.");
            }
            case "resume" -> {
                route(query).unpause();
                yield done("Resumed " + query.get("route") + ".");
            }
            case "scale" -> scale(route(query), query);
            case "dead/causes", "dead/letters", "dead/replay" -> dead(call, query);
            default -> throw new Refusal(404, "there is no such call.");
        };
    }

    private Object scale(DroverRoute route, Map<String, String> query) {
        try {
            if (query.containsKey("min") || !query.containsKey("maxRate")) {
                route.scale(value(query, "min", Integer::valueOf), value(query, "max", Integer::valueOf));
            }
            if (query.containsKey("maxRate")) {
                route.limitRate(value(query, "maxRate", Double::valueOf));
            }
        } catch (IllegalArgumentException e) {
            throw new Refusal(400, String.valueOf(e.getMessage()));
        }
        RouteStatus now = route.status();
        String limit = now.maxRate() == 0
                ? "no rate limit"
                : "at most "
                        + BigDecimal.valueOf(now.maxRate()).stripTrailingZeros().toPlainString() + " messages a second";
        return done(now.routeId() + " has " + staff(now.scheme(), now.minConsumers(), now.maxConsumers()) + " and "
                + limit + ".");
    }

    /** Anyone may ask for this, and each answer takes a broker connection and some memory. */
    private Object glance(Map<String, String> query) throws JMSException, IOException {
        if (!glances.tryAcquire()) {
            throw new Refusal(429, "Too many pages are reading dead letters at once.");
        }
        try {
            return dead("dead", query);
        } finally {
            glances.release();
        }
    }

    private Object dead(String call, Map<String, String> query) throws JMSException, IOException {
        RouteStatus route = route(query).status();
        DeadQueue queue = new DeadQueue(route.queue(), route.deadLetterQueue());
        try (DeadLetters letters = new DeadLetters(settings, new PrintWriter(Writer.nullWriter()))) {
            return switch (call) {
                case "dead" ->
                    Collections.singletonMap("groups", letters.glance(queue).orElse(null));
                case "dead/causes" -> Map.of("groups", letters.causes(queue, Selection.ALL));
                case "dead/letters" -> {
                    List<Object> found = new ArrayList<>();
                    letters.letters(queue, group(query).limit(LETTERS_SHOWN), letter -> found.add(shortened(letter)));
                    yield Map.of("letters", found);
                }
                default -> {
                    long replayed = letters.replay(queue, group(query).limit(value(query, "limit", Long::valueOf)))
                            .taken();
                    log.info("Replayed {} from {}, as the console asked", replayed, queue.name());
                    yield Map.of("replayed", replayed);
                }
            };
        }
    }

    private static Selection group(Map<String, String> query) {
        return Selection.ALL.inGroup(value(query, "cause", String::valueOf));
    }

    private static Object shortened(Map<String, @Nullable Object> letter) {
        letter.computeIfPresent("body", (name, body) -> {
            String text = body.toString();
            return text.length() <= CHARACTERS_SHOWN
                    ? text
                    : text.substring(0, CHARACTERS_SHOWN) + "\n... \"drover dead show\" prints the rest.";
        });
        return letter;
    }

    /** The log is the record of who changed what. */
    private Object done(String message) {
        log.info("Operator: {}", Terminal.safe(message));
        return Map.of("message", message);
    }

    private DroverRoute route(Map<String, String> query) {
        String id = value(query, "route", String::valueOf);
        return DroverRoute.find(context, id).orElseThrow(() -> {
            List<String> ids = DroverRoute.all(context).stream()
                    .map(route -> route.status().routeId())
                    .toList();
            return new Refusal(404, noSuchRoute(id, ids));
        });
    }

    private static <T> T value(Map<String, String> query, String name, Function<String, T> parser) {
        String text = query.get(name);
        if (text == null) {
            throw new Refusal(400, "the parameter " + name + " is missing.");
        }
        try {
            return parser.apply(text);
        } catch (NumberFormatException e) {
            throw new Refusal(400, name + " is \"" + text + "\", but must be a number.");
        }
    }

    static String noSuchRoute(String id, List<String> ids) {
        return "there is no competing: or dispatcher: route \"" + id + "\". "
                + (ids.isEmpty() ? "None is loaded." : "The routes are: " + String.join(", ", ids) + ".");
    }

    /** Returns "8 consumers", "1 to 64 consumers" or "32 performers". */
    static String staff(String scheme, int min, int max) {
        return (min == max ? "" : min + " to ")
                + Terminal.count(max, scheme.equals("dispatcher") ? "performer" : "consumer");
    }
}
