package io.drover.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LogbackServiceProvider;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.LoggerFactory;

/**
 * The executable's log, on standard error. It is silent until {@link #enable}, since commands report their failures
 * themselves. SLF4J creates this class, which {@link Drover} names as its provider; a host application never sees it.
 */
public final class Logging extends LogbackServiceProvider {
    private static final String USERS_OWN = "logback.configurationFile";

    /** Libraries that narrate their start and stop at INFO. */
    private static final List<String> TALKATIVE = List.of(
            "org.apache.activemq",
            "org.apache.camel.main",
            "org.apache.camel.impl",
            "org.apache.camel.management",
            "org.apache.camel.support",
            "org.springframework");

    @Override
    public void initialize() {
        super.initialize();
        if (System.getProperty(USERS_OWN) != null) {
            return;
        }
        LoggerContext context = (LoggerContext) getLoggerFactory();
        context.reset();
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setCharset(UTF_8);
        encoder.setLayout(new Line());
        ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
        appender.setContext(context);
        appender.setTarget("System.err");
        appender.setEncoder(encoder);
        appender.start();
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(appender);
        root.setLevel(System.getenv("DROVER_DEBUG") != null ? Level.INFO : Level.OFF);
    }

    /** Turns the log on, at {@code drover.log.level}. */
    public static void enable(Settings settings) {
        if (System.getProperty(USERS_OWN) == null
                && LoggerFactory.getILoggerFactory() instanceof LoggerContext context) {
            Level level = Level.toLevel(settings.text(Key.LOG_LEVEL));
            context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(level);
            // At DEBUG they print connection URLs and option values, which can hold secrets.
            Level libraries = level.isGreaterOrEqual(Level.INFO) ? Level.WARN : Level.INFO;
            TALKATIVE.forEach(name -> context.getLogger(name).setLevel(libraries));
            context.getLogger("org.apache").setLevel(level.isGreaterOrEqual(Level.INFO) ? level : Level.INFO);
        }
    }

    /** One line an event. Messages quote what senders wrote, which must not forge a line or steer the terminal. */
    private static final class Line extends LayoutBase<ILoggingEvent> {
        private final DateTimeFormatter time =
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").withZone(ZoneId.systemDefault());

        @Override
        public String doLayout(ILoggingEvent event) {
            String logger = event.getLoggerName();
            Map<String, String> context = new TreeMap<>(event.getMDCPropertyMap());
            StringBuilder line = new StringBuilder(Terminal.safe("%s %-5s %s: %s%s"
                    .formatted(
                            time.format(event.getInstant()),
                            event.getLevel(),
                            logger.substring(logger.lastIndexOf('.') + 1),
                            event.getFormattedMessage(),
                            context.isEmpty() ? "" : " " + context)));
            if (event.getThrowableProxy() != null) {
                ThrowableProxyUtil.asString(event.getThrowableProxy())
                        .lines()
                        .forEach(frame -> line.append("\n    ").append(Terminal.safe(frame.strip())));
            }
            return line.append('\n').toString();
        }
    }
}
