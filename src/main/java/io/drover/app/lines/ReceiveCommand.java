package io.drover.app.lines;

import io.drover.app.Brokers;
import io.drover.app.HomeOption;
import io.drover.app.Progress;
import io.drover.app.QueueName;
import io.drover.app.StopSignal;
import io.drover.app.Terminal;
import io.drover.app.UserError;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.concurrent.Callable;
import org.springframework.jms.support.JmsUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code drover receive}. */
@Command(
        description = {
            "Takes messages off a queue and prints one a line, until the queue is empty.",
            "A message leaves the queue once its line is written. Use --max, not \"| head\", to take only a few."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  drover receive orders.priced > priced.jsonl", "  drover receive orders.priced --max 1 --json"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ReceiveCommand implements Callable<Integer> {
    @Parameters(paramLabel = "QUEUE", converter = QueueName.class, description = "The queue's name.")
    private String queue;

    @Option(names = "--max", paramLabel = "COUNT", description = "Stop after this many messages.")
    private long max = Long.MAX_VALUE;

    @Option(names = "--wait", paramLabel = "SECONDS", description = "Stop after so long with no message. Default: 1.")
    private double wait = 1;

    @Option(names = "--follow", description = "Keep waiting for messages until interrupted.")
    private boolean follow;

    @Option(names = "--json", description = "Print id, properties and body as JSON Lines. Works for any message.")
    private boolean json;

    @Mixin
    private HomeOption home;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws JMSException {
        if (max < 1 || !(wait > 0)) {
            throw new ParameterException(spec.commandLine(), "--max and --wait must be more than 0");
        }
        PrintWriter err = spec.commandLine().getErr();
        LineFormat format = json ? LineFormat.json() : LineFormat.body();
        // On a terminal the lines themselves show the progress, and a sender's text must not steer it.
        boolean onTerminal = Terminal.showsOutput();
        Connection connection = Brokers.connect(home.settings());
        BatchReceiver receiver = new BatchReceiver(
                onTerminal ? message -> format.line(message).map(Terminal::safe) : format,
                spec.commandLine().getOut(),
                max,
                follow ? Long.MAX_VALUE : (long) Math.ceil(wait * 1000));
        StopSignal signal = new StopSignal(5, receiver::stop);
        try (signal) {
            try (Progress progress = new Progress(
                    onTerminal ? new PrintWriter(Writer.nullWriter()) : err, "Received", Progress.UNKNOWN)) {
                receiver.drain(connection, queue, progress);
            } catch (UserError e) {
                throw new UserError(e.getMessage() + " " + summary(receiver), e);
            } finally {
                JmsUtils.closeConnection(connection);
            }
            err.println(Terminal.safe(summary(receiver)));
        }
        return 0;
    }

    private String summary(BatchReceiver receiver) {
        return "Took " + Terminal.count(receiver.committed(), "message") + " from " + queue + ".";
    }
}
