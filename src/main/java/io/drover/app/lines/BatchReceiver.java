package io.drover.app.lines;

import io.drover.app.Progress;
import io.drover.app.UserError;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.command.ActiveMQMessage;
import org.jspecify.annotations.Nullable;

/** Moves messages from a queue to a writer. A batch is committed only after all its lines were written. */
final class BatchReceiver {
    private static final int BATCH_MESSAGES = 1_000;
    private static final int BATCH_CHARACTERS = 1 << 20;
    private static final long GATHER_MILLIS = 2;
    private static final long POLL_MILLIS = 200;

    /** The most bytes to fetch ahead, judging by the largest message so far. */
    private static final int PREFETCH_BYTES = 8 << 20;

    private final LineFormat format;
    private final PrintWriter out;
    private final long waitMillis;
    private final StringBuilder lines = new StringBuilder();
    private long max;
    private long committed;
    private int largest = 1;
    private @Nullable String unprintable;
    private volatile boolean stopped;

    BatchReceiver(LineFormat format, PrintWriter out, long max, long waitMillis) {
        this.format = format;
        this.out = out;
        this.max = max;
        this.waitMillis = waitMillis;
    }

    long committed() {
        return committed;
    }

    /** Ends {@link #drain} after the batch in hand. For any thread. */
    void stop() {
        stopped = true;
    }

    void drain(Connection connection, String queue, Progress progress) {
        try {
            Session session = connection.createSession(true, Session.SESSION_TRANSACTED);
            // One message first, to learn their size before the broker pushes a thousand of them.
            int prefetch = 0;
            boolean more = true;
            while (more && committed < max) {
                String destination = queue + "?consumer.prefetchSize=" + prefetch;
                try (MessageConsumer consumer = session.createConsumer(session.createQueue(destination))) {
                    do {
                        more = batch(session, consumer, prefetch == 0 ? 1 : BATCH_MESSAGES);
                        progress.update(committed);
                    } while (more && committed < max && prefetch > 0 && prefetch <= 2 * affordable());
                }
                prefetch = (int) Math.min(affordable(), max - committed);
            }
        } catch (JMSException e) {
            throw new UserError(
                    "the broker failed: " + UserError.reason(e).replaceFirst("\\.?$", ".")
                            + " Lines past the following count may still be on the queue.",
                    e);
        }
        if (unprintable != null) {
            throw new UserError(
                    "the message " + unprintable + " is not one line of text, so it stays on the queue. Use --json.");
        }
    }

    private int affordable() {
        return Math.max(1, Math.min(BATCH_MESSAGES, PREFETCH_BYTES / largest));
    }

    /** Returns false if no message came. */
    private boolean batch(Session session, MessageConsumer consumer, int limit) throws JMSException {
        lines.setLength(0);
        int count = 0;
        for (Message next = first(consumer); next != null; next = consumer.receive(GATHER_MILLIS)) {
            ActiveMQMessage message = (ActiveMQMessage) next;
            largest = Math.max(largest, message.getSize());
            Optional<String> line = format.line(message);
            if (line.isEmpty()) {
                // A commit would take it too. Return the batch, and fetch again only those before it.
                unprintable = message.getJMSMessageID();
                max = committed + count;
                session.rollback();
                return true;
            }
            lines.append(line.get()).append('\n');
            if (++count == Math.min(limit, max - committed) || lines.length() >= BATCH_CHARACTERS) {
                break;
            }
        }
        if (count == 0) {
            return false;
        }
        if (out.append(lines).checkError()) {
            session.rollback();
            throw new UserError("cannot write to standard output, so the remaining messages stay on the queue.");
        }
        session.commit();
        committed += count;
        return true;
    }

    private @Nullable Message first(MessageConsumer consumer) throws JMSException {
        long start = System.nanoTime();
        for (long left = waitMillis; left > 0 && !stopped; ) {
            Message message = consumer.receive(Math.min(left, POLL_MILLIS));
            if (message != null) {
                return message;
            }
            left = waitMillis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        }
        return null;
    }
}
