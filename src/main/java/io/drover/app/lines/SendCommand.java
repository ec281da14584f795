package io.drover.app.lines;

import io.drover.app.Brokers;
import io.drover.app.HomeOption;
import io.drover.app.Key;
import io.drover.app.Progress;
import io.drover.app.QueueName;
import io.drover.app.Settings;
import io.drover.app.StopSignal;
import io.drover.app.Terminal;
import io.drover.app.TextFiles;
import io.drover.app.UserError;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.springframework.jms.support.JmsUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code drover send}. */
@Command(
        description = {
            "Sends each line of UTF-8 text as a persistent message, in order. Blank lines are skipped.",
            "It says how many messages it committed, also when it fails half-way."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  drover send orders orders.jsonl",
            "  echo '{\"id\":\"S-1\",\"grams\":1200}' | drover send shipments --header source=shop"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class SendCommand implements Callable<Integer> {
    private static final List<String> JMS_HEADERS =
            List.of("JMSCorrelationID", "JMSType", "JMSReplyTo", "JMSPriority", "JMSXGroupID");

    @Parameters(index = "0", paramLabel = "QUEUE", converter = QueueName.class, description = "The queue's name.")
    private String queue;

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "Default: standard input, or -.")
    private String file = "-";

    @Option(names = "--header", paramLabel = "NAME=VALUE", description = "A text header for every message; repeatable.")
    private Map<String, String> headers = new LinkedHashMap<>();

    @Option(
            names = "--skip",
            paramLabel = "LINES",
            description = "Leave out this many lines, to go on after a failure.")
    private long skip;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    @Mixin
    private HomeOption home;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException, JMSException {
        checkUsage();
        Settings settings = home.settings();
        PrintWriter err = spec.commandLine().getErr();
        try (InputStream in = open()) {
            Connection connection = Brokers.connect(settings);
            BatchSender sender = new BatchSender(connection, queue, headers, skip);
            try (Progress progress = new Progress(err, "Sent", Progress.UNKNOWN)) {
                send(new LineReader(in, settings.bytes(Key.MAX_MESSAGE_SIZE), sender::commit), sender, progress);
            } catch (UserError e) {
                throw new UserError(e.getMessage() + " " + sender.account(), e);
            } finally {
                JmsUtils.closeConnection(connection);
                if (json) {
                    spec.commandLine().getOut().println("{\"committed\":" + sender.committed() + "}");
                }
            }
            if (sender.isStopped()) {
                return 1;
            }
            if (!json) {
                String sent = Terminal.count(sender.committed(), "message");
                spec.commandLine().getOut().println("Committed " + sent + " to " + Terminal.safe(queue) + ".");
            }
        }
        return 0;
    }

    private void send(LineReader lines, BatchSender sender, Progress progress) {
        PrintWriter err = spec.commandLine().getErr();
        StopSignal signal = new StopSignal(0, () -> {
            sender.stop();
            err.println("drover: interrupted. " + sender.account());
        });
        try (signal) {
            for (String line = lines.next(); line != null && !sender.isStopped(); line = lines.next()) {
                if (lines.number() > skip && !line.isBlank()) {
                    sender.send(line, lines.number());
                    progress.update(sender.committed());
                }
            }
            sender.commit();
        } catch (IOException e) {
            sender.commit();
            throw TextFiles.unreadable((file.equals("-") ? "standard input" : file) + ":" + lines.number(), e);
        }
    }

    private InputStream open() {
        if (file.equals("-")) {
            if (Terminal.interactive()) {
                spec.commandLine().getErr().println("Type one message a line, and end with Ctrl-D.");
            }
            return System.in;
        }
        try {
            Path path = Path.of(file);
            path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
            return new FileInputStream(file); // Unlike a channel's stream, it can tell what a pipe has available.
        } catch (IOException e) {
            throw TextFiles.unreadable(file, e);
        }
    }

    private void checkUsage() {
        if (skip < 0) {
            throw new ParameterException(spec.commandLine(), "--skip is " + skip + ", but must not be negative");
        }
        for (String name : headers.keySet()) {
            if (name.isBlank() || (name.startsWith("JMS") && !JMS_HEADERS.contains(name))) {
                throw new ParameterException(
                        spec.commandLine(),
                        "the header \"" + name + "\" can't be set. Of the JMS headers, these can: "
                                + String.join(", ", JMS_HEADERS));
            }
        }
        String priority = headers.getOrDefault("JMSPriority", "4");
        if (!priority.matches("\\d")) {
            throw new ParameterException(
                    spec.commandLine(), "JMSPriority is \"" + priority + "\", but must be from 0 to 9");
        }
    }
}
