package io.drover.app.dead;

import io.drover.app.Settings;
import io.drover.app.Terminal;
import io.drover.app.UserError;
import io.drover.app.dead.DeadLetters.Result;
import io.drover.app.dead.Visitor.Fate;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that take letters off a dead-letter queue. */
abstract class RemoveCommand implements Callable<Integer> {
    @Mixin
    final DeadOptions options = new DeadOptions();

    @Option(names = "--dry-run", description = "Only count what would be taken.")
    boolean dryRun;

    @Option(names = "--json", description = "Print the counts as JSON.")
    private boolean asJson;

    abstract Result remove(DeadLetters letters, DeadQueue queue, Selection selection) throws JMSException, IOException;

    abstract String describe(String letters, DeadQueue queue);

    @Override
    public Integer call() throws JMSException, IOException {
        Selection selection = options.selection(Long.MAX_VALUE);
        Settings settings = options.settings();
        DeadQueue queue = options.one(settings);
        PrintWriter out = options.spec.commandLine().getOut();
        PrintWriter err = options.spec.commandLine().getErr();
        try (DeadLetters letters = new DeadLetters(settings, err)) {
            Result result = remove(letters, queue, selection);
            out.println(
                    asJson
                            ? ReadCommand.json(result)
                            : Terminal.safe(describe(Terminal.count(result.taken(), "dead letter"), queue) + "; "
                                    + Terminal.count(result.left()) + " left."));
            if (result.foreign() > 0) {
                err.println(Terminal.safe("Skipped " + Terminal.count(result.foreign(), "dead letter")
                        + " from another queue than " + queue.source() + ". \"drover dead list\" shows which."));
            }
        }
        return 0;
    }

    @Command(
            name = "replay",
            description = "Send dead letters back to QUEUE in their order, with a fresh set of attempts. "
                    + "Letters that fail again meanwhile wait for the next replay.",
            footerHeading = "%nExamples:%n",
            footer = {"  drover dead replay orders --cause timeout --dry-run", "  drover dead replay orders --limit 100"
            })
    static final class Replay extends RemoveCommand {
        @Override
        Result remove(DeadLetters letters, DeadQueue queue, Selection selection) throws JMSException, IOException {
            return letters.remove(queue, selection, dryRun ? Fate.KEEP : Fate.REPLAY, false);
        }

        @Override
        String describe(String letters, DeadQueue queue) {
            return (dryRun ? "Would replay " : "Replayed ") + letters + " from " + queue.name() + " to "
                    + queue.source();
        }
    }

    @Command(
            name = "purge",
            description = "Delete the dead letters of QUEUE for good. It asks first.",
            footerHeading = "%nExamples:%n",
            footer = {
                "  drover dead purge orders --older-than 30d",
                "  drover dead purge orders --cause 'not JSON' --yes"
            })
    static final class Purge extends RemoveCommand {
        @Option(
                names = {"-y", "--yes"},
                description = "Don't ask.")
        private boolean yes;

        @Option(names = "--any-source", description = "Also delete letters that name another source queue.")
        private boolean anySource;

        @Override
        Result remove(DeadLetters letters, DeadQueue queue, Selection selection) throws JMSException, IOException {
            if (yes && !dryRun) {
                return letters.remove(queue, selection, Fate.DROP, anySource);
            }
            if (!dryRun && !Terminal.interactive()) {
                throw options.wrong("There is no terminal to ask on. Add --yes to delete, or --dry-run to count");
            }
            Result counted = letters.remove(queue, selection, Fate.KEEP, anySource);
            if (dryRun || counted.taken() == 0) {
                return counted;
            }
            String answer = Objects.requireNonNull(System.console())
                    .readLine(
                            "Delete %s from %s for good? [y/N] ",
                            Terminal.count(counted.taken(), "dead letter"), Terminal.safe(queue.name()));
            if (answer == null || !answer.strip().matches("(?i)y|yes")) {
                throw new UserError("nothing was deleted.");
            }
            // The limit spares letters that arrived while the question was open.
            return letters.remove(queue, selection.limit(counted.taken()), Fate.DROP, anySource);
        }

        @Override
        String describe(String letters, DeadQueue queue) {
            return (dryRun ? "Would delete " : "Deleted ") + letters + " from " + queue.name();
        }
    }
}
