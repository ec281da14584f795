package io.drover.app.bench;

import io.drover.app.Brokers;
import io.drover.app.Settings;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.activemq.ActiveMQConnectionFactory;

/**
 * The least that a program could do in place of a queue command: raw JMS in batches, with no checks. Its arguments are
 * a verb, a queue, a file or another queue, and the number of messages.
 */
final class RawTool {
    private static final int BATCH = 1000;

    private interface Step {
        void take(Message message) throws JMSException, IOException;
    }

    private RawTool() {}

    public static void main(String[] arguments) throws JMSException, IOException {
        ActiveMQConnectionFactory factory = Brokers.factory(Settings.load(Path.of(""), null, System.getenv()));
        factory.setCopyMessageOnSend(false);
        factory.setAlwaysSessionAsync(false);
        factory.setCheckForDuplicates(false);
        try (Connection connection = Address.started(factory)) {
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            String queue = arguments[1];
            String other = arguments[2];
            int count = Integer.parseInt(arguments[3]);
            switch (arguments[0]) {
                case "send" -> send(session, queue, Path.of(other), count);
                case "receive" -> receive(session, queue, Path.of(other), count);
                case "move" -> drain(session, queue, count, session.createProducer(session.createQueue(other))::send);
                default -> throw new IllegalArgumentException(arguments[0]);
            }
        }
    }

    private static void send(Session session, String queue, Path file, int count) throws JMSException, IOException {
        MessageProducer producer = session.createProducer(session.createQueue(queue));
        try (BufferedReader lines = Files.newBufferedReader(file)) {
            for (int done = 1; done <= count; done++) {
                producer.send(session.createTextMessage(lines.readLine()));
                commitIfDue(session, done, count);
            }
        }
    }

    private static void receive(Session session, String queue, Path file, int count) throws JMSException, IOException {
        try (BufferedWriter lines = Files.newBufferedWriter(file)) {
            drain(session, queue, count, message -> {
                lines.write(((TextMessage) message).getText());
                lines.newLine();
            });
        }
    }

    /** Commits early when nothing is waiting, since the broker may page in no more until it does. */
    private static void drain(Session session, String queue, int count, Step step) throws JMSException, IOException {
        MessageConsumer consumer = session.createConsumer(session.createQueue(queue));
        for (int done = 1; done <= count; done++) {
            Message message = consumer.receive(Setup.Raw.FASTEST.gapMillis());
            if (message == null) {
                session.commit();
                message = consumer.receive();
            }
            step.take(message);
            commitIfDue(session, done, count);
        }
    }

    private static void commitIfDue(Session session, int done, int count) throws JMSException {
        if (done % BATCH == 0 || done == count) {
            session.commit();
        }
    }
}
