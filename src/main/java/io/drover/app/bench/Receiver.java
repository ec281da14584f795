package io.drover.app.bench;

import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.IntConsumer;

/** Takes every output off a queue, from now until {@link #verify}, and gives it to an {@link Audit}. */
final class Receiver {
    private static final String END_PROPERTY = "endOfRun";

    private final Connection connection;
    private final Queue queue;
    private final Load load;
    private final IntConsumer onOutput;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    // Belongs to the session's thread until `ended` completes.
    private final Audit audit;

    /** @param onOutput is told each output's number as it arrives */
    Receiver(Connection connection, String queueName, Load load, IntConsumer onOutput) throws JMSException {
        this.connection = connection;
        this.load = load;
        this.onOutput = onOutput;
        audit = new Audit(load);
        Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
        queue = session.createQueue(queueName);
        session.createConsumer(session.createQueue(queueName + "?consumer.prefetchSize=" + 2 * load.batch()))
                .setMessageListener(this::take);
    }

    private void take(Message message) {
        try {
            if (message.propertyExists(END_PROPERTY)) {
                ended.complete(true);
                return;
            }
            int number = message.getIntProperty(Load.NUMBER_PROPERTY);
            onOutput.accept(number);
            audit.saw(number, ((TextMessage) message).getText());
        } catch (JMSException | RuntimeException e) {
            ended.completeExceptionally(e);
        }
    }

    /**
     * Call once the contender has stopped. A marker sent behind the last output shows where the queue ends, which no
     * timeout could.
     *
     * @throws RunFailure if the outputs are wrong
     */
    void verify() throws JMSException, InterruptedException, ExecutionException {
        try (Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE)) {
            MessageProducer producer = session.createProducer(queue);
            producer.setDeliveryMode(load.persistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
            Message marker = session.createMessage();
            marker.setBooleanProperty(END_PROPERTY, true);
            producer.send(marker);
        }
        ended.get();
        audit.verify();
    }
}
