package io.drover.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. Commands are listed by class name, so that only the one that was asked for is loaded. */
public final class Drover {
    private static final int FAILURE = 1;
    private static final int WRONG_USAGE = 2;

    private record Entry(String name, String className, String summary) {}

    private static final List<Entry> COMMANDS = List.of(
            new Entry("demo", "run.DemoCommand", "Run the shipped routes on generated work and show who did what"),
            new Entry("run", "run.RunCommand", "Run the routes, and apply edits to them as they are saved"),
            new Entry("check", "run.CheckCommand", "Validate the config and the routes, with no broker"),
            new Entry("broker", "run.BrokerCommand", "Run only the broker, for several workers to share"),
            new Entry("send", "lines.SendCommand", "Send each line of a file as a message"),
            new Entry("receive", "lines.ReceiveCommand", "Take messages off a queue and print one a line"),
            new Entry("status", "control.StatusCommand", "Show what a running instance is doing"),
            new Entry("pause", "control.PauseCommand", "Stop a route from taking messages"),
            new Entry("resume", "control.ResumeCommand", "Let a paused route go on"),
            new Entry("scale", "control.ScaleCommand", "Change a route's number of consumers"),
            new Entry("dead", "dead.DeadCommand", "List, show, export, replay or purge dead letters"),
            new Entry("bench", "bench.BenchCommand", "Measure consumers on any broker, beside stock Camel"));

    private Drover() {}

    public static void main(String[] args) {
        // Named, not called: a command that logs nothing then never loads the logging library.
        System.setProperty("slf4j.provider", "io.drover.app.Logging");
        System.setProperty("slf4j.internal.verbosity", "WARN");
        System.exit(execute(writer(FileDescriptor.out), writer(FileDescriptor.err), args));
    }

    /** Runs one command and returns its exit status. Commands reach the two writers through picocli's spec. */
    public static int execute(PrintWriter out, PrintWriter err, String... args) {
        try {
            if (args.length == 0) {
                usage(err);
                return WRONG_USAGE;
            }
            return switch (args[0]) {
                case "help", "--help", "-h" -> args.length > 1 ? invoke(out, err, args[1], "--help") : usage(out);
                case "--version", "-V" -> version(out);
                default -> invoke(out, err, args[0], Arrays.copyOfRange(args, 1, args.length));
            };
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static int invoke(PrintWriter out, PrintWriter err, String name, String... args) {
        for (Entry entry : COMMANDS) {
            if (entry.name().equals(name)) {
                // Loading picocli would be an eighth of the service's start.
                return name.equals("run") && args.length == 0
                        ? callBare(entry, err)
                        : Invocation.run(entry, out, err, args);
            }
        }
        String hint = Hints.nearest(
                name, COMMANDS.stream().map(Entry::name).toList(), "\"drover --help\" lists the commands.");
        complain(err, "unknown command \"" + name + "\". " + hint);
        return WRONG_USAGE;
    }

    private static int callBare(Entry entry, PrintWriter err) {
        try {
            return (Integer) ((Callable<?>) instantiate(entry)).call();
        } catch (Exception e) {
            return failed(err, e);
        }
    }

    private static Object instantiate(Entry entry) {
        try {
            return Class.forName("io.drover.app." + entry.className())
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The command " + entry.name() + " is missing from this build", e);
        }
    }

    private static int failed(PrintWriter err, Exception failure) {
        if (failure instanceof UserError) {
            complain(err, String.valueOf(failure.getMessage()));
        } else {
            complain(err, UserError.reason(failure));
        }
        boolean fault = failure instanceof RuntimeException && !(failure instanceof UserError);
        if (fault || System.getenv("DROVER_DEBUG") != null) {
            failure.printStackTrace(err);
        }
        return FAILURE;
    }

    private static int usage(PrintWriter out) {
        out.println("Usage: drover COMMAND [OPTIONS]");
        out.println("Competing Consumers and Message Dispatcher for Apache Camel.");
        out.println();
        for (Entry entry : COMMANDS) {
            out.append("  ")
                    .append(entry.name())
                    .append(" ".repeat(9 - entry.name().length()))
                    .println(entry.summary());
        }
        out.println();
        out.println("Start with \"drover demo\". \"drover COMMAND --help\" gives options and examples.");
        return 0;
    }

    private static int version(PrintWriter out) {
        String version = Drover.class.getPackage().getImplementationVersion();
        out.println("drover " + Objects.requireNonNullElse(version, "(development build)"));
        return 0;
    }

    private static void complain(PrintWriter err, String message) {
        message.lines().forEach(line -> err.println("drover: " + Terminal.safe(line)));
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(new FileOutputStream(descriptor), true, UTF_8);
    }

    /** A class of its own, so that the list of commands prints without loading picocli. */
    private static final class Invocation {
        static int run(Entry entry, PrintWriter out, PrintWriter err, String... args) {
            CommandLine command = new CommandLine(instantiate(entry));
            command.getCommandSpec().name("drover " + entry.name());
            if (command.getCommandSpec().findOption("help") == null) {
                command.getCommandSpec()
                        .addOption(OptionSpec.builder("-h", "--help")
                                .usageHelp(true)
                                .scopeType(ScopeType.INHERIT)
                                .description("Show this help.")
                                .build());
            }
            return command.setOut(out)
                    .setErr(err)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setParameterExceptionHandler((mistake, ignored) -> wrongUsage(err, mistake))
                    .setExecutionExceptionHandler((failure, line, parsed) -> failed(err, failure))
                    .execute(args);
        }

        private static int wrongUsage(PrintWriter err, ParameterException mistake) {
            String hint = "See \"" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help\".";
            if (mistake instanceof UnmatchedArgumentException unmatched
                    && !unmatched.getSuggestions().isEmpty()) {
                hint = "Did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?";
            }
            complain(err, String.valueOf(mistake.getMessage()).replaceFirst("\\.$", "") + ". " + hint);
            return WRONG_USAGE;
        }
    }
}
