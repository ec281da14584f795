package io.drover.app.dead;

import io.drover.app.Brokers;
import io.drover.app.Progress;
import io.drover.app.Settings;
import io.drover.app.Terminal;
import io.drover.app.UserError;
import io.drover.app.dead.Visitor.Fate;
import io.drover.app.remote.QueueStatistics;
import io.drover.app.remote.QueueStatistics.Size;
import jakarta.jms.Connection;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.jspecify.annotations.Nullable;

/** The dead letters on one broker. For one thread. */
public final class DeadLetters implements AutoCloseable {
    /**
     * What a replay or purge did.
     *
     * @param foreign selected letters that were left because they name another source queue
     */
    public record Result(long taken, long left, long foreign) {}

    private final Settings settings;
    private final PrintWriter progress;
    private final Connection connection;

    /** @param progress where long jobs show how far they are */
    public DeadLetters(Settings settings, PrintWriter progress) {
        this.settings = settings;
        this.progress = progress;
        connection = Brokers.connect(settings);
    }

    /** Returns the queues with default names, or nothing if the broker doesn't tell. */
    Optional<List<DeadQueue>> discover() throws JMSException {
        QueueStatistics statistics = QueueStatistics.on(connection).orElse(null);
        return statistics == null
                ? Optional.empty()
                : Optional.of(statistics.matching(DeadQueue.PREFIX + ">").keySet().stream()
                        .filter(name -> name.startsWith(DeadQueue.PREFIX))
                        .map(name -> new DeadQueue(name.substring(DeadQueue.PREFIX.length()), name))
                        .toList());
    }

    /** Counts all letters by cause if that is possible without writing to the broker. */
    public Optional<List<Causes.Group>> glance(DeadQueue queue) throws JMSException, IOException {
        Causes causes = new Causes();
        Tally tally = new Tally(Selection.ALL, reading(causes::add));
        return browse(queue, QueueStatistics.on(connection), tally) ? Optional.of(causes.groups()) : Optional.empty();
    }

    public List<Causes.Group> causes(DeadQueue queue, Selection selection) throws JMSException, IOException {
        Causes causes = new Causes();
        read(queue, new Tally(selection, reading(causes::add)));
        return causes.groups();
    }

    /** Gives each selected letter in full, oldest first, and returns how many there were. */
    public long letters(DeadQueue queue, Selection selection, Consumer<Map<String, @Nullable Object>> each)
            throws JMSException, IOException {
        return read(queue, new Tally(selection, reading(letter -> each.accept(LetterJson.of(letter)))))
                .taken();
    }

    /** Sends the selected letters of the queue's own source back to it. */
    public Result replay(DeadQueue queue, Selection selection) throws JMSException, IOException {
        return remove(queue, selection, Fate.REPLAY, false);
    }

    /** With {@link Fate#KEEP} this only counts what another fate would take. */
    Result remove(DeadQueue queue, Selection selection, Fate fate, boolean anySource) throws JMSException, IOException {
        Tally tally = new Tally(selection, letter -> fate);
        if (!anySource) {
            tally.onlyFrom(queue);
        }
        if (fate == Fate.KEEP) {
            return read(queue, tally);
        }
        boolean replay = fate == Fate.REPLAY;
        try {
            return pass(queue, QueueStatistics.on(connection), replay ? "Replaying" : "Purging", tally);
        } catch (JMSException e) {
            throw new UserError(
                    "stopped after %s at least %s: %s. The rest are safe; run the command again."
                            .formatted(
                                    replay ? "replaying" : "purging",
                                    Terminal.count(tally.committedCount(), "dead letter"),
                                    UserError.reason(e)),
                    e);
        }
    }

    private static Visitor reading(Consumer<Letter> reader) {
        return letter -> {
            reader.accept(letter);
            return Fate.KEEP;
        };
    }

    private Result read(DeadQueue queue, Tally tally) throws JMSException, IOException {
        Optional<QueueStatistics> statistics = QueueStatistics.on(connection);
        return browse(queue, statistics, tally) ? tally.result() : pass(queue, statistics, "Reading", tally);
    }

    private boolean browse(DeadQueue queue, Optional<QueueStatistics> statistics, Tally tally)
            throws JMSException, IOException {
        return statistics.isPresent() && Browse.whole(connection, statistics.get(), queue, tally);
    }

    private Result pass(DeadQueue queue, Optional<QueueStatistics> statistics, String verb, Tally tally)
            throws JMSException, IOException {
        long total = Progress.UNKNOWN;
        long averageBytes = 0;
        if (statistics.isPresent()) {
            Size size = statistics.get().of(queue.name());
            total = size.messages() + statistics.get().of(queue.asideQueue()).messages();
            if (total == 0) {
                return tally.result();
            }
            averageBytes = size.averageBytes();
        }
        try (Connection sole = soleConnection(queue);
                Progress bar = new Progress(progress, verb + " " + queue.name(), total)) {
            tally.showOn(bar);
            Pass.run(sole, queue, prefetch(averageBytes), tally);
            return tally.result();
        }
    }

    /**
     * Bounds memory, in few steps so that it seldom shrinks from one pass to the next. The size is 0 without statistics,
     * and for letters that the broker stored before it started.
     */
    private static int prefetch(long averageBytes) {
        if (averageBytes == 0) {
            return 200;
        } else if (averageBytes <= 4 << 10) {
            return 2_000;
        } else if (averageBytes <= 32 << 10) {
            return 500;
        }
        return averageBytes <= 256 << 10 ? 60 : 6;
    }

    /** The client id is the lock: a broker admits one connection with it, and frees it if that process dies. */
    private Connection soleConnection(DeadQueue queue) throws JMSException {
        ActiveMQConnectionFactory factory = Brokers.factory(settings);
        factory.getRedeliveryPolicy().setMaximumRedeliveries(-1);
        factory.setCheckForDuplicates(false);
        factory.setConsumerExpiryCheckEnabled(false);
        factory.setCopyMessageOnSend(false);
        factory.setAlwaysSessionAsync(false);
        factory.setClientID(null);
        Connection sole = factory.createConnection();
        try {
            sole.setClientID("drover-dead-" + queue.name());
            sole.start();
            return sole;
        } catch (JMSException e) {
            try (sole) {
                if (e instanceof InvalidClientIDException) {
                    throw new UserError(
                            "another command or console is working on " + queue.name() + ". Try again when it is done.",
                            e);
                }
                throw e;
            }
        }
    }

    @Override
    public void close() throws JMSException {
        connection.close();
    }
}
