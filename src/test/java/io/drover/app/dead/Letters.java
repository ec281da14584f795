package io.drover.app.dead;

import io.drover.DroverHeaders;
import io.drover.support.TestBroker;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.plugin.StatisticsBrokerPlugin;

/** Dead letters for tests. Letter n has the body n; even ones timed out and odd ones were invalid. */
final class Letters {
    private Letters() {}

    static TestBroker brokerWithStatistics() {
        return new TestBroker(service -> service.setPlugins(new BrokerPlugin[] {new StatisticsBrokerPlugin()}));
    }

    static void send(TestBroker broker, String queue, int from, int to) throws JMSException {
        broker.send(
                "DLQ." + queue,
                to - from,
                (session, i) -> dead(session.createTextMessage("" + (from + i)), queue, from + i));
    }

    static <M extends Message> M dead(M message, String queue, int number) throws JMSException {
        message.setStringProperty(DroverHeaders.MESSAGE_ID, "ID:" + number);
        message.setIntProperty(DroverHeaders.ATTEMPT, 4);
        message.setStringProperty(
                DroverHeaders.ERROR,
                number % 2 == 0
                        ? "java.net.SocketTimeoutException: no answer for order " + number
                        : "io.drover.DeadLetterException: order A-" + number + " has no lines");
        message.setStringProperty(DroverHeaders.STACK_TRACE, "first line\n\tat Pricing.price(Pricing.java:7)");
        message.setStringProperty(DroverHeaders.SOURCE_QUEUE, queue);
        message.setStringProperty(DroverHeaders.ROUTE_ID, "pricing");
        message.setLongProperty(DroverHeaders.FAILED_AT, System.currentTimeMillis());
        return message;
    }

    static List<String> bodies(int from, int to, IntPredicate which) {
        return IntStream.range(from, to).filter(which).mapToObj(String::valueOf).toList();
    }
}
