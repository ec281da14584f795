package io.drover.app.lines;

import io.drover.app.Terminal;
import io.drover.app.UserError;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Map;

/**
 * Sends persistent messages in transactions, and knows exactly which lines are committed. Its monitor lets the stop
 * signal's thread end it between two sends.
 */
final class BatchSender {
    private static final int BATCH_MESSAGES = 1_000;
    private static final int BATCH_CHARACTERS = 1 << 20;

    private final Session session;
    private final MessageProducer producer;
    private final String queue;
    private final Map<String, String> headers;
    private long committed;
    private long committedLine;
    private int pending;
    private long pendingCharacters;
    private long pendingLine;
    private boolean inDoubt;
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

    synchronized void send(String body, long line) {
        if (stopped) {
            throw new UserError("interrupted.");
        }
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

    synchronized void commit() {
        if (pending == 0 || stopped) {
            return;
        }
        try {
            session.commit();
        } catch (JMSException e) {
            inDoubt = true;
            throw failed("a commit failed", e);
        }
        committed += pending;
        committedLine = pendingLine;
        pending = 0;
        pendingCharacters = 0;
    }

    synchronized long committed() {
        return committed;
    }

    /** Commits nothing more, and returns how far it got. */
    synchronized String stop() {
        stopped = true;
        String sent = "Committed " + Terminal.count(committed, "message") + " to " + queue;
        if (inDoubt) {
            return sent + ". Lines " + (committedLine + 1) + " to " + pendingLine
                    + " were either all committed or none: look at the queue before you go on with --skip.";
        }
        return committedLine == 0 ? sent + "." : sent + ". To send the rest, add --skip " + committedLine + ".";
    }

    private static UserError failed(String what, JMSException cause) {
        return new UserError(what + ": " + UserError.reason(cause).replaceFirst("\\.?$", "."), cause);
    }
}
