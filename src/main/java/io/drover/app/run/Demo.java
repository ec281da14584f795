package io.drover.app.run;

import io.drover.DroverHeaders;
import io.drover.DroverRoute;
import io.drover.RouteStatus;
import io.drover.app.Progress;
import io.drover.app.Table;
import io.drover.app.Terminal;
import io.drover.app.UserError;
import io.drover.examples.Ledger;
import io.drover.examples.ParsePayment;
import io.drover.examples.Payment;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;

/** Feeds the shipped routes, waits for them, and reports from what the queues then hold. */
final class Demo {
    private static final long PATIENCE_SECONDS = 60;

    private record Flow(String routeId, String output, List<String> inputs) {}

    private final CamelContext context;
    private final Session session;
    private final Flow ledger;
    private final List<Flow> flows;

    Demo(CamelContext context, Connection connection, int count) throws JMSException {
        this.context = context;
        this.session = connection.createSession(true, Session.SESSION_TRANSACTED);
        DemoWork work = new DemoWork();
        this.ledger = new Flow("ledger", "payments.posted", work.payments(count));
        this.flows = List.of(
                new Flow("orders", "orders.priced", work.orders(count)),
                new Flow("shipments", "shipments.quoted", work.shipments(count / 2)),
                ledger);
    }

    void work(PrintWriter err) throws JMSException, InterruptedException {
        long total = flows.stream().mapToLong(flow -> flow.inputs().size()).sum();
        err.println("Working through " + Terminal.count(total, "message") + ", a few of them bad...");
        for (Flow flow : flows) {
            try (MessageProducer producer =
                    session.createProducer(session.createQueue(status(flow).queue()))) {
                for (String body : flow.inputs()) {
                    producer.send(session.createTextMessage(body));
                }
                session.commit();
            }
        }
        try (Progress progress = new Progress(err, "Handled", total)) {
            long done = 0;
            for (long movedAt = System.nanoTime(); done < total; Thread.sleep(20)) {
                long now = settled();
                if (now > done) {
                    done = now;
                    movedAt = System.nanoTime();
                } else if (System.nanoTime() - movedAt > TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS)) {
                    throw new UserError(
                            "the routes stalled after " + done + " messages. DROVER_DEBUG=1 shows the log.");
                }
                progress.update(done);
            }
        }
    }

    private long settled() {
        return flows.stream()
                .map(flow -> status(flow).totals())
                .mapToLong(totals -> totals.completed() + totals.deadLetters())
                .sum();
    }

    /** Prints who did what and the totals, and returns whether they are right. */
    boolean report(PrintWriter out) throws JMSException {
        Table workers = new Table("ROUTE", "PATTERN", "WORKER", "MESSAGES", "SHARE");
        Table totals = new Table("QUEUE", "IN", "OUT", "DEAD", "COMMITS", "IN = OUT + DEAD");
        Map<String, Integer> causes = new TreeMap<>();
        boolean right = true;
        boolean ordered = false;
        for (Flow flow : flows) {
            RouteStatus status = status(flow);
            int in = flow.inputs().size();
            String role = status.scheme().equals("competing") ? "consumer " : "performer ";
            for (RouteStatus.Consumer worker : status.consumers()) {
                String share = Math.round(100.0 * worker.attempts() / in) + "%";
                workers.row(flow.routeId(), status.scheme(), role + worker.id(), worker.attempts(), share);
            }
            List<Message> outputs = readBack(flow.output());
            List<Message> dead = readBack(status.deadLetterQueue());
            for (Message letter : dead) {
                causes.merge(
                        letter.getStringProperty(DroverHeaders.ERROR).replaceFirst("^\\S+: ", ""), 1, Integer::sum);
            }
            boolean adds = in == outputs.size() + dead.size();
            totals.row(
                    status.queue(),
                    in,
                    outputs.size(),
                    dead.size(),
                    status.totals().commits(),
                    adds ? "yes" : "NO");
            right &= adds;
            ordered |= flow.equals(ledger) && keptOrder(outputs);
        }
        Table deadLetters = new Table("DEAD", "CAUSE");
        causes.forEach((cause, count) -> deadLetters.row(count, cause));
        for (Table table : List.of(workers, totals, deadLetters)) {
            out.println();
            table.print(out);
        }
        out.println();
        out.println(
                "Every account's running balance matches posting one payment at a time: " + (ordered ? "yes" : "NO"));
        return right && ordered;
    }

    private boolean keptOrder(List<Message> entries) throws JMSException {
        Ledger serial = new Ledger();
        List<String> expected = new ArrayList<>();
        for (String body : ledger.inputs()) {
            Payment payment = new ParsePayment().parse(body);
            String id = String.valueOf(expected.size());
            expected.add(payment.type().equals("deposit") ? serial.deposit(payment, id) : serial.withdraw(payment, id));
        }
        List<String> posted = new ArrayList<>();
        for (Message entry : entries) {
            posted.add(entry.getBody(String.class));
        }
        return byAccount(posted).equals(byAccount(expected));
    }

    private static Map<String, List<String>> byAccount(List<String> entries) {
        return entries.stream().collect(Collectors.groupingBy(entry -> entry.substring(0, entry.indexOf(','))));
    }

    /** Takes all that a queue holds. At prefetch 0 the broker itself says when there is no more. */
    private List<Message> readBack(String queue) throws JMSException {
        List<Message> messages = new ArrayList<>();
        try (MessageConsumer consumer =
                session.createConsumer(session.createQueue(queue + "?consumer.prefetchSize=0"))) {
            for (Message next = consumer.receiveNoWait(); next != null; next = consumer.receiveNoWait()) {
                messages.add(next);
            }
            session.commit();
        }
        return messages;
    }

    private RouteStatus status(Flow flow) {
        return DroverRoute.find(context, flow.routeId()).orElseThrow().status();
    }
}
