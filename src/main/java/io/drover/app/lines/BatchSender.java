package io.drover.app.lines;

import io.drover.app.Terminal;
import io.drover.app.UserError;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Sends persistent messages in transactions, and knows exactly which lines are committed. One thread sends, and any may
 * stop it. The monitor guards the counts and is never held in a call to the broker, which could block for ever.
 */
final class BatchSender {
    private static final int BATCH_MESSAGES = 1_000;
    private static final int BATCH_CHARACTERS = 1 << 20;
    private static final long STOP_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Session session;
    private final MessageProducer producer;
    private final String queue;
    private final Map<String, String> headers;
    private long committed;
    private long committedLine;
    private int pending;
    private long pendingCharacters;
    private long pendingLine;

    /** The last line of the latest commit that was begun. */
    private long doubtfulLine;

    private boolean stopped;

    BatchSender(Connection connection, String queue, Map<String, String> headers, long skipped) throws JMSException {
        this.session = connection.createSession(true, Session.SESSION_TRANSACTED);
        this.producer = session.createProducer(session.createQueue(queue));
        this.queue = queue;
        this.headers = headers;
        this.committedLine = skipped;
        if (headers.containsKey("JMSPriority")) {
            producer.setPriority(Integer.parseInt(headers.get("JMSPriority")));
        }
    }

    void send(String body, long line) {
        try {
            Message message = session.createTextMessage(body);
            for (Map.Entry<String, String> header : headers.entrySet()) {
                message.setStringProperty(header.getKey(), header.getValue());
            }
            producer.send(message);
        } catch (JMSException e) {
            throw failed("line " + line + " was not sent", e);
        }
        pending++;
        pendingLine = line;
        pendingCharacters += body.length();
        if (pending >= BATCH_MESSAGES || pendingCharacters >= BATCH_CHARACTERS) {
            commit();
        }
    }

    void commit() {
        synchronized (this) {
            if (pending == 0 || stopped) {
                return;
            }
            doubtfulLine = pendingLine;
        }
        try {
            session.commit();
        } catch (JMSException e) {
            throw failed("a commit failed", e);
        }
        synchronized (this) {
            committed += pending;
            committedLine = pendingLine;
            notifyAll();
        }
        pending = 0;
        pendingCharacters = 0;
    }

    synchronized long committed() {
        return committed;
    }

    synchronized boolean isStopped() {
        return stopped;
    }

    /** Commits nothing more, and gives a commit that is under way a little time to end. */
    synchronized void stop() {
        stopped = true;
        long deadline = System.nanoTime() + STOP_NANOS;
        try {
            for (long left = STOP_NANOS;
                    left > 0 && doubtfulLine > committedLine;
                    left = deadline - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Says how far an unfinished send got. */
    synchronized String account() {
        String sent = "Committed " + Terminal.count(committed, "message") + " to " + queue;
        if (doubtfulLine > committedLine) {
            return sent + ". Lines " + (committedLine + 1) + " to " + doubtfulLine
                    + " were either all committed or none: look at the queue before you go on with --skip.";
        }
        return committedLine == 0 ? sent + "." : sent + ". To send the rest, add --skip " + committedLine + ".";
    }

    private static UserError failed(String what, JMSException cause) {
        return new UserError(what + ": " + UserError.reason(cause).replaceFirst("\\.?$", "."), cause);
    }
}
