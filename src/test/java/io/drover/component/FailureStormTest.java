package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class FailureStormTest extends OnABroker {
    @Test
    void aStormLogsAFewLinesThatNameRouteMessageAndAttempt() throws Exception {
        Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        Level before = root.getLevel();
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        root.addAppender(log);
        root.setLevel(Level.WARN);
        try {
            sendNumbers(300);
            start(r -> {
                r.from(in(COMPETING, "retryDelays=none&breakerThreshold=off"))
                        .routeId("orders")
                        .validate(exchange -> number(exchange) % 2 == 0)
                        .to("direct:fail");
                r.from("direct:fail").throwException(new IOException("down"));
            });
            broker.awaitDepth("DLQ.in", 300);
        } finally {
            root.detachAppender(log);
            root.setLevel(before);
        }

        assertThat(log.list)
                .hasSizeBetween(10, 40)
                .anySatisfy(
                        line -> assertThat(line.getFormattedMessage())
                                .matches(
                                        "Route \"orders\": attempt 1 of message ID:\\S+ failed, and it goes to the dead-letter queue: java.io.IOException: down"));
    }
}
