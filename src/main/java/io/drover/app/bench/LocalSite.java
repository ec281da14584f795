package io.drover.app.bench;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a contender in this JVM. */
final class LocalSite implements Site {
    private record Running(Meter meter, Handler handler, AutoCloseable consumers) {}

    private @Nullable Running running;

    @Override
    public void start(Job job) throws Exception {
        Meter meter = new Meter(job);
        Handler handler = new Handler(job.load());
        running = new Running(
                meter,
                handler,
                job.setup().contender() == Contender.LIMIT
                        ? RawConsumers.start(job, meter.factory(), handler)
                        : CamelConsumers.start(job, meter.factory(), handler));
    }

    @Override
    public Meter.Reading read() {
        return Objects.requireNonNull(running).meter().read();
    }

    @Override
    public Report stop() throws Exception {
        Running stopping = Objects.requireNonNull(running);
        running = null;
        // Read first: what a contender commits or rolls back in order to stop is no part of the run.
        Meter.Reading wire = stopping.meter().read();
        stopping.consumers().close();
        return new Report(wire, stopping.handler().summary());
    }
}
