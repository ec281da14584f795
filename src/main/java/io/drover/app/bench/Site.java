package io.drover.app.bench;

/** A JVM in which one contender at a time runs. */
interface Site {
    /** What a contender did between start and stop. */
    record Report(Meter.Reading wire, Handler.Summary handler) {}

    void start(Job job) throws Exception;

    Meter.Reading read() throws Exception;

    Report stop() throws Exception;
}
