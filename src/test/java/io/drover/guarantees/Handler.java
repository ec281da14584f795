package io.drover.guarantees;

import io.drover.DroverHeaders;
import io.drover.guarantees.Workload.Kind;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;

/** The business logic of every scenario: it behaves as the message's kind says, and reports to the blackboard. */
record Handler(Blackboard board, int worker, int workMillis) implements Processor {
    @Override
    public void process(Exchange exchange) throws InterruptedException {
        Message message = exchange.getMessage();
        int id = message.getHeader(Queues.ID, int.class);
        int key = message.getHeader(Queues.KEY, int.class);
        message.setHeader(Queues.ATTEMPT, attempt(message));
        message.setHeader(Queues.WORKER, worker);
        board.enter(worker, id, key);
        try {
            work(kind(message), id, attempt(message));
        } finally {
            board.leave(worker, key);
        }
    }

    void failIfDue(Exchange exchange) {
        Kind kind = kind(exchange.getMessage());
        if (kind == Kind.BAD || (kind == Kind.FLAKY && attempt(exchange.getMessage()) == 1)) {
            throw new IllegalStateException("this message is " + kind);
        }
    }

    private void work(Kind kind, int id, int attempt) throws InterruptedException {
        if (workMillis > 0) {
            // Uneven, so that messages finish out of order.
            Thread.sleep(id % (2 * workMillis + 1));
        }
        while ((kind == Kind.GATED && !board.gateIsOpen()) || (kind == Kind.HUNG && attempt == 1)) {
            Thread.sleep(5);
        }
        if (kind == Kind.SLOW) {
            Thread.sleep(500);
        }
        if (kind == Kind.KILLER) {
            // Long enough for its neighbours to be under way, and too short for the slow ones to finish.
            Thread.sleep(100);
            Runtime.getRuntime().halt(Worker.HALTED);
        }
    }

    private static Kind kind(Message message) {
        return Kind.valueOf(message.getHeader(Queues.KIND, String.class));
    }

    private static int attempt(Message message) {
        return message.getHeader(DroverHeaders.ATTEMPT, 1, Integer.class);
    }
}
