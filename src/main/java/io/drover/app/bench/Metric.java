package io.drover.app.bench;

import java.util.Locale;

/** What a run can measure, in the order of a table's columns. */
enum Metric {
    RATE("perSecond", "msg/s", "%,.0f"),
    BEFORE("perSecondBefore", "msg/s before", "%,.0f"),
    DURING("perSecondDuring", "msg/s while slow", "%,.0f"),
    AFTER("perSecondAfter", "msg/s after", "%,.0f"),
    SEND("sentPerSecond", "send/s", "%,.0f"),
    RECEIVE("receivedPerSecond", "receive/s", "%,.0f"),
    LIST("listedPerSecond", "list/s", "%,.0f"),
    REPLAY("replayedPerSecond", "replay/s", "%,.0f"),
    ARRIVALS("arrivalsPerSecond", "arrivals/s", "%,.0f"),
    P50("p50Millis", "p50 ms", "%,.2f"),
    P99("p99Millis", "p99 ms", "%,.2f"),
    SECONDS("seconds", "seconds", "%.2f"),
    GROWN("secondsToGrow", "s to grow", "%.2f"),
    SHRUNK("secondsToShrink", "s to shrink", "%.1f"),
    CPU("percentOfCore", "% of a core", "%.2f"),
    FAIRNESS("ofFairShare", "of fair share", "%.2f"),
    HANDLER("handlerMillis", "handler ms", "%,.2f"),
    /** The rate at which this run's threads, or its hottest key, would never have been idle. */
    CEILING("ceilingPerSecond", "ceiling, msg/s", "%,.0f"),
    CLIENT_CPU("clientCpuMicros", "client CPU us", "%,.0f"),
    BROKER_CPU("brokerCpuMicros", "broker CPU us", "%,.0f"),
    COMMITS("commits", "commits", "%,.0f"),
    ROLLBACKS("rollbacks", "rollbacks", "%,.0f");

    private final String jsonName;
    private final String heading;
    private final String pattern;

    Metric(String jsonName, String heading, String pattern) {
        this.jsonName = jsonName;
        this.heading = heading;
        this.pattern = pattern;
    }

    String jsonName() {
        return jsonName;
    }

    String heading() {
        return heading;
    }

    String format(double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
