package io.drover.app.bench;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The processor time that has been used so far, which shows where a message's cost lies when cores are the limit.
 *
 * @param here by this JVM
 * @param broker by the bench's own broker, or null with any other
 */
record CpuTimes(Duration here, @Nullable Duration broker) {
    static CpuTimes now(Rig rig) {
        return new CpuTimes(Jvm.cpuTime(ProcessHandle.current()), rig.brokerCpuTime());
    }

    /** Adds what each of the sample's messages has cost since an earlier reading. */
    Sample since(CpuTimes before, Sample sample) {
        Sample costed = sample.with(Metric.CLIENT_CPU, micros(here.minus(before.here), sample));
        return broker == null || before.broker == null
                ? costed
                : costed.with(Metric.BROKER_CPU, micros(broker.minus(before.broker), sample));
    }

    private static double micros(Duration spent, Sample sample) {
        return spent.toNanos() / 1000.0 / sample.messages();
    }
}
