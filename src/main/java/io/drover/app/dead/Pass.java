package io.drover.app.dead;

import io.drover.DroverHeaders;
import io.drover.app.dead.Visitor.Fate;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;

/**
 * Takes a whole dead-letter queue once round, in transactions. A browser or a selector sees only the head of a long
 * queue, and fills the broker's memory on the way; this needs constant memory on both sides.
 *
 * <p>A marker goes to the tail. Each letter ahead of it is replayed, dropped, or stamped and sent to the tail again.
 * Letters that arrive meanwhile land among the stamped ones though they are younger, so the next pass sets them aside
 * until it has seen every stamped one. A record of the pass commits with its steps, and lets the next pass finish one
 * that was cut short. The caller makes sure that only one pass runs on a queue.
 */
final class Pass {
    /** On a kept letter: the pass that kept it. */
    static final String STAMP = "DroverPass";

    private static final String END = "DroverPassEnd";
    private static final long PAUSE_MILLIS = 20;
    private static final long STALL_SECONDS = 60;

    private enum Phase {
        ROUND,
        ASIDE,
        DONE
    }

    private record State(String pass, Phase phase, long kept) {}

    private final Session session;
    private final MessageProducer producer;
    private final MessageConsumer records;
    private final DeadQueue names;
    private final Queue dead;
    private final Queue aside;
    private final Queue source;
    private final int prefetch;

    private String id = "";
    private Visitor visitor = letter -> Fate.KEEP;
    private String previous = "";
    private long olderToCome;
    private boolean settingAside;
    private long kept;

    private Pass(Session session, DeadQueue names, int prefetch) throws JMSException {
        this.session = session;
        this.names = names;
        this.prefetch = prefetch;
        producer = session.createProducer(null);
        records = session.createConsumer(new ActiveMQQueue(names.passQueue() + "?consumer.prefetchSize=0"));
        dead = new ActiveMQQueue(names.name());
        aside = new ActiveMQQueue(names.asideQueue());
        source = new ActiveMQQueue(names.source());
    }

    static void run(Connection connection, DeadQueue queue, int prefetch, Visitor visitor)
            throws JMSException, IOException {
        try (Session session = connection.createSession(Session.SESSION_TRANSACTED)) {
            Pass pass = new Pass(session, queue, prefetch);
            State last = pass.takeRecord();
            if (last.phase() != Phase.DONE) {
                // How many it had kept is unknown, so all unstamped letters have to wait their turn.
                pass.go(last.pass(), last.phase(), new State("", Phase.DONE, Long.MAX_VALUE), letter -> Fate.KEEP);
                last = new State(last.pass(), Phase.DONE, Long.MAX_VALUE);
            }
            pass.go(UUID.randomUUID().toString(), Phase.ROUND, last, visitor);
            if (pass.kept > 0) {
                pass.putRecord(Phase.DONE);
            }
            pass.commit();
        }
    }

    /** A sender can set the property too, but a message that was dead-lettered has others beside it. */
    static boolean isMarker(Letter letter) {
        return letter.properties().size() == 1
                && letter.properties().containsKey(END)
                && letter.message().getContent() == null;
    }

    private void go(String pass, Phase from, State last, Visitor decider) throws JMSException, IOException {
        id = pass;
        visitor = decider;
        previous = last.pass();
        olderToCome = last.kept();
        settingAside = false;
        kept = 0;
        if (from == Phase.ROUND) {
            leg(Phase.ROUND, dead);
            takeRecord();
        }
        if (settingAside || olderToCome > 0) {
            leg(Phase.ASIDE, aside);
            takeRecord();
        }
    }

    /** Reads a queue up to a new marker. The last transaction stays open, to commit with the next record. */
    private void leg(Phase phase, Queue queue) throws JMSException, IOException {
        Message marker = session.createMessage();
        marker.setStringProperty(END, id);
        producer.send(queue, marker, DeliveryMode.PERSISTENT, 0, 0);
        putRecord(phase);
        commit();
        // Closed inside a transaction, a consumer lives until the commit and then returns what it had fetched ahead.
        try (MessageConsumer consumer = session.createConsumer(new ActiveMQQueue(
                queue.getQueueName() + "?consumer.exclusive=true&consumer.prefetchSize=" + prefetch))) {
            int open = 0;
            while (true) {
                long wait = open > 0 ? PAUSE_MILLIS : TimeUnit.SECONDS.toMillis(STALL_SECONDS);
                if (consumer.receive(wait) instanceof ActiveMQMessage message) {
                    Letter letter = new Letter(message);
                    if (!isMarker(letter)) {
                        handle(phase, letter);
                    } else if (letter.text(END, "").equals(id)) {
                        return;
                    }
                    // At half the prefetch the broker would widen it. Then a crash could return more than the next
                    // consumer takes at once, and if that crashed too, its letters would go behind the others.
                    if (++open < prefetch / 2 - 1) {
                        continue;
                    }
                } else if (open == 0) {
                    throw new JMSException("the broker handed over nothing from %s for %d s; is another consumer on it?"
                            .formatted(queue.getQueueName(), STALL_SECONDS));
                }
                commit();
                open = 0;
            }
        }
    }

    private void handle(Phase phase, Letter letter) throws JMSException, IOException {
        String stamp = letter.text(STAMP, "");
        if (stamp.equals(id)) {
            // Seen already: a queue that sorts by priority brings kept letters round ahead of the marker.
            settingAside = true;
            forward(letter, phase == Phase.ROUND ? aside : dead);
            return;
        }
        if (phase == Phase.ROUND && stamp.isEmpty() && (settingAside || olderToCome > 0)) {
            settingAside = true;
            forward(letter, aside);
            return;
        }
        if (stamp.equals(previous)) {
            olderToCome--;
        }
        switch (visitor.visit(letter)) {
            case KEEP -> {
                kept++;
                letter.message().setProperty(STAMP, id);
                forward(letter, dead);
            }
            case REPLAY -> replay(letter);
            case DROP -> {}
        }
    }

    /** Sends the raw message on. That renews its JMS id and timestamp, so the old ones are saved first. */
    private void forward(Letter letter, Queue to) throws JMSException, IOException {
        ActiveMQMessage message = letter.message();
        message.setProperty(DroverHeaders.MESSAGE_ID, letter.id());
        message.setProperty(DroverHeaders.FAILED_AT, letter.failedAt());
        long expiry = message.getJMSExpiration();
        long timeToLive = expiry == 0 ? 0 : Math.max(1, expiry - System.currentTimeMillis());
        producer.send(to, message, DeliveryMode.PERSISTENT, message.getJMSPriority(), timeToLive);
    }

    private void replay(Letter letter) throws JMSException, IOException {
        ActiveMQMessage message = letter.message();
        String messageId = letter.id();
        for (String name : List.copyOf(letter.properties().keySet())) {
            if (name.startsWith(DroverHeaders.PREFIX)
                    || name.equals(ActiveMQMessage.DLQ_DELIVERY_FAILURE_CAUSE_PROPERTY)) {
                message.removeProperty(name);
            }
        }
        message.setProperty(DroverHeaders.MESSAGE_ID, messageId);
        producer.send(source, message, DeliveryMode.PERSISTENT, message.getJMSPriority(), 0);
    }

    private State takeRecord() throws JMSException {
        State state = new State("", Phase.DONE, 0);
        for (Message record = records.receiveNoWait(); record != null; record = records.receiveNoWait()) {
            state = new State(
                    record.getStringProperty("pass"),
                    Phase.valueOf(record.getStringProperty("phase")),
                    record.getLongProperty("kept"));
        }
        return state;
    }

    private void putRecord(Phase phase) throws JMSException {
        Message record = session.createMessage();
        record.setStringProperty("pass", id);
        record.setStringProperty("phase", phase.name());
        record.setLongProperty("kept", kept);
        producer.send(new ActiveMQQueue(names.passQueue()), record);
    }

    private void commit() throws JMSException {
        session.commit();
        visitor.committed();
    }
}
