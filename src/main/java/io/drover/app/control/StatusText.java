package io.drover.app.control;

import io.drover.app.Table;
import io.drover.app.Terminal;
import io.drover.app.remote.Durations;
import io.drover.app.remote.Instance;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.camel.util.json.JsonObject;

/** An instance's status as tables. */
final class StatusText {
    private static final int CONSUMERS_IN_OVERVIEW = 8;

    private StatusText() {}

    static void print(Instance instance, List<JsonObject> routes, boolean everyConsumer, PrintWriter out) {
        JsonObject status = instance.status();
        out.println("Drover at " + instance.url() + ", up " + Durations.brief(status.getDouble("uptimeSeconds")));
        Collection<String> problems = status.getCollection("problems");
        if (!problems.isEmpty()) {
            out.println();
            out.println("A route file was refused; the last good routes are running:");
            problems.stream().flatMap(String::lines).forEach(line -> out.println("  " + Terminal.safe(line)));
        }
        out.println();
        if (routes.isEmpty()) {
            out.println("No competing: or dispatcher: route is loaded.");
            return;
        }
        Table table =
                new Table("ROUTE", "STATE", "DEPTH", "RATE", "DRAIN", "DONE", "RETRIES", "DEAD", "IN DLQ", "ROLLBACKS");
        for (JsonObject route : routes) {
            JsonObject totals = route.getMap("totals");
            table.row(
                    route.getString("id"),
                    route.getString("state").toLowerCase(Locale.ROOT).replace('_', ' '),
                    depth(route, "depth"),
                    rate(route.getDouble("rate")),
                    route.get("drainSeconds") == null ? "-" : Durations.brief(route.getDouble("drainSeconds")),
                    totals.getLong("completed"),
                    totals.getLong("retries"),
                    totals.getLong("deadLetters"),
                    depth(route, "deadDepth"),
                    totals.getLong("rollbacks"));
        }
        table.print(out);
        for (JsonObject route : routes) {
            out.println();
            out.println(Terminal.safe(heading(route)));
            if (!route.getString("reason").isEmpty()) {
                out.println("Why: " + Terminal.safe(route.getString("reason")));
            }
            if (everyConsumer || !isAtRest(route)) {
                printConsumers(route, everyConsumer ? Integer.MAX_VALUE : CONSUMERS_IN_OVERVIEW, out);
            }
            printKeys(route.getCollection("keys"), out);
        }
    }

    private static boolean isAtRest(JsonObject route) {
        Collection<JsonObject> consumers = route.getCollection("consumers");
        return consumers.stream()
                .allMatch(it -> it.getString("state").equals("idle") && it.getDouble("busyShare") == 0);
    }

    private static Object depth(JsonObject route, String field) {
        return route.get(field) == null ? "unknown" : route.getLong(field);
    }

    private static String rate(double perSecond) {
        return String.format(Locale.ROOT, perSecond > 0 && perSecond < 10 ? "%.1f/s" : "%,.0f/s", perSecond);
    }

    private static String heading(JsonObject route) {
        double maxRate = route.getDouble("maxRate");
        return route.getString("id") + ": "
                + Api.staff(
                        route.getString("scheme"), route.getInteger("minConsumers"), route.getInteger("maxConsumers"))
                + " on queue " + route.getString("queue") + (maxRate > 0 ? ", at most " + rate(maxRate) : "")
                + (isAtRest(route) ? "; idle" : "");
    }

    private static void printConsumers(JsonObject route, int most, PrintWriter out) {
        Collection<JsonObject> consumers = route.getCollection("consumers");
        if (consumers.isEmpty()) {
            return;
        }
        Table table = new Table("#", "STATE", "BUSY", "ATTEMPTS", "AGE", "MESSAGE");
        consumers.stream()
                .sorted(Comparator.comparingLong(consumer -> -consumer.getLong("messageAgeMillis")))
                .limit(most)
                .sorted(Comparator.comparingInt(consumer -> consumer.getInteger("id")))
                .forEach(consumer -> table.row(
                        consumer.getInteger("id"),
                        consumer.getString("state"),
                        Math.round(consumer.getDouble("busyShare") * 100) + "%",
                        consumer.getLong("attempts"),
                        consumer.getString("messageId").isEmpty()
                                ? "-"
                                : Durations.brief(consumer.getLong("messageAgeMillis") / 1000.0),
                        consumer.getString("messageId")));
        table.print(out);
        if (consumers.size() > most) {
            out.println(Terminal.safe("... and %d more with younger messages or none: drover status %s"
                    .formatted(consumers.size() - most, route.getString("id"))));
        }
    }

    private static void printKeys(Collection<JsonObject> keys, PrintWriter out) {
        if (keys.isEmpty()) {
            return;
        }
        Table table = new Table("KEY", "BACKLOG", "NOTE");
        for (JsonObject key : keys) {
            String note = key.getBoolean("retrying") ? "waits for a retry" : "";
            table.row(
                    key.getString("key"),
                    key.getInteger("backlog"),
                    key.getBoolean("blocking") ? "blocks other keys" : note);
        }
        table.print(out);
    }
}
