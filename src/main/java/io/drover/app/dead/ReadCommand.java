package io.drover.app.dead;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.drover.app.Settings;
import io.drover.app.Table;
import io.drover.app.Terminal;
import io.drover.app.UserError;
import io.drover.app.dead.Causes.Group;
import io.drover.app.remote.Durations;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that leave every letter where it is. */
abstract class ReadCommand implements Callable<Integer> {
    @Mixin
    private final DeadOptions options = new DeadOptions();

    /** A class of its own, so that a table prints without loading Jackson. */
    private static final class Json {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }

    abstract void print(DeadLetters letters, List<DeadQueue> queues, Selection selection, PrintWriter out)
            throws JMSException, IOException;

    long defaultLimit() {
        return Long.MAX_VALUE;
    }

    @Override
    public Integer call() throws JMSException, IOException {
        Selection selection = options.selection(defaultLimit());
        Settings settings = options.settings();
        PrintWriter out = options.spec.commandLine().getOut();
        try (DeadLetters letters = new DeadLetters(settings, err())) {
            print(letters, options.any(settings, letters), selection, out);
        }
        if (out.checkError()) {
            throw new UserError("could not write all of the output. No dead letter was removed.");
        }
        return 0;
    }

    PrintWriter err() {
        return options.spec.commandLine().getErr();
    }

    /** What {@link Terminal#safe} adds are JSON's own escapes, so the value stays the same. */
    static String json(@Nullable Object value) {
        try {
            return Terminal.safe(Json.MAPPER.writeValueAsString(value));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String noneIn(List<DeadQueue> queues) {
        return queues.isEmpty()
                ? "no dead letters"
                : queues.stream()
                        .map(DeadQueue::name)
                        .collect(Collectors.joining(", ", "no matching dead letters in ", ""));
    }

    @Command(
            name = "list",
            description = "Count dead letters by cause, of one queue or of all.",
            footerHeading = "%nExamples:%n",
            footer = {"  drover dead list", "  drover dead list orders --newer-than 1h --json"})
    static final class ListCauses extends ReadCommand {
        @Option(names = "--json", description = "Print JSON.")
        private boolean asJson;

        record Listing(String deadLetterQueue, long total, List<Group> causes) {}

        @Override
        void print(DeadLetters letters, List<DeadQueue> queues, Selection selection, PrintWriter out)
                throws JMSException, IOException {
            List<Listing> listings = new ArrayList<>();
            for (DeadQueue queue : queues) {
                List<Group> groups = letters.causes(queue, selection);
                listings.add(new Listing(
                        queue.name(), groups.stream().mapToLong(Group::count).sum(), groups));
            }
            if (asJson) {
                out.println(json(listings));
                return;
            }
            listings.removeIf(listing -> listing.total() == 0);
            if (listings.isEmpty()) {
                out.println(Terminal.safe("There are " + noneIn(queues) + "."));
            }
            String gap = "";
            for (Listing listing : listings) {
                out.println(gap + Terminal.safe(listing.deadLetterQueue()) + ": "
                        + Terminal.count(listing.total(), "dead letter"));
                Table table = new Table("COUNT", "FROM", "OLDEST", "NEWEST", "CAUSE");
                listing.causes()
                        .forEach(group -> table.row(
                                group.count(),
                                group.source(),
                                ago(group.oldest()),
                                ago(group.newest()),
                                group.cause()));
                table.print(out);
                gap = System.lineSeparator();
            }
        }

        private static String ago(long epochMillis) {
            return Durations.brief(Math.max(1, (System.currentTimeMillis() - epochMillis) / 1000.0)) + " ago";
        }
    }

    @Command(
            name = "show",
            description = "Print a dead letter in full: the oldest that matches, unless --id or --limit asks for more.",
            footerHeading = "%nExamples:%n",
            footer = {"  drover dead show orders --cause timeout", "  drover dead show orders --limit 5"})
    static final class Show extends ReadCommand {
        @Option(names = "--json", description = "Print JSON, a line for each letter.")
        private boolean asJson;

        @Override
        long defaultLimit() {
            return 1;
        }

        @Override
        void print(DeadLetters letters, List<DeadQueue> queues, Selection selection, PrintWriter out)
                throws JMSException, IOException {
            long shown = 0;
            for (DeadQueue queue : queues) {
                shown += letters.letters(queue, selection, letter -> out.println(asJson ? json(letter) : text(letter)));
            }
            if (shown == 0) {
                throw new UserError("there are " + noneIn(queues) + ".");
            }
        }

        private static String text(Map<String, @Nullable Object> letter) {
            StringBuilder text = new StringBuilder();
            letter.forEach((field, value) -> {
                String shown = value == null ? "" : value instanceof String string ? string : json(value);
                String label = field + ":";
                for (String line : shown.stripTrailing().split("\r?\n", -1)) {
                    text.append("%-12s%s%n".formatted(label, Terminal.safe(line.replace("\t", "    "))));
                    label = "";
                }
            });
            return text.toString();
        }
    }

    @Command(
            name = "export",
            description = "Write dead letters to standard output as JSON Lines, oldest first. They stay in the queue.",
            footerHeading = "%nExample:%n",
            footer = "  drover dead export orders > orders.jsonl")
    static final class Export extends ReadCommand {
        @Override
        void print(DeadLetters letters, List<DeadQueue> queues, Selection selection, PrintWriter out)
                throws JMSException, IOException {
            long written = 0;
            for (DeadQueue queue : queues) {
                written += letters.letters(queue, selection, letter -> out.println(json(letter)));
            }
            if (!out.checkError()) {
                err().println("Exported " + Terminal.count(written, "dead letter") + ".");
            }
        }
    }
}
