package io.drover.app.bench;

import jakarta.jms.Connection;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SynchronizedHistogram;

/** Runs with a sender and a receiver at work beside the contender, rather than on a backlog. */
final class Flow {
    /** Enough to keep any contender busy, and too few to become a backlog. */
    private static final int IN_FLIGHT = 200;

    private interface Feed {
        void into(Sender sender) throws Exception;
    }

    private Flow() {}

    /**
     * Measures from each message's place in a fixed schedule to the arrival of its output. A sender that falls behind
     * therefore adds to the latency and can't hide it.
     */
    static Sample latency(Rig rig, Load load, Setup setup, double perSecond) throws Exception {
        Histogram nanos = new SynchronizedHistogram(3);
        double interval = Time.NANOS_PER_SECOND / perSecond;
        AtomicLong start = new AtomicLong();
        IntConsumer record = number -> nanos.recordValue(Time.now() - start.get() - (long) (number * interval));
        Sample sample = run(rig, load, setup, record, sender -> {
            start.set(Time.now());
            while (sender.left() > 0) {
                int next = load.messages() - sender.left();
                Time.sleepUntil(start.get() + (long) (next * interval));
                int due = (int) ((Time.now() - start.get()) / interval) + 1;
                sender.send(Math.max(1, due - next));
            }
        });
        return sample.with(Metric.ARRIVALS, perSecond)
                .with(Metric.P50, nanos.getValueAtPercentile(50) / Time.NANOS_PER_MILLI)
                .with(Metric.P99, nanos.getValueAtPercentile(99) / Time.NANOS_PER_MILLI);
    }

    /** Measures the rate that the contender keeps up while the sender and the receiver take their part of the machine. */
    static Sample capacity(Rig rig, Load load, Setup setup) throws Exception {
        Semaphore room = new Semaphore(IN_FLIGHT);
        AtomicLong start = new AtomicLong();
        AtomicLong end = new AtomicLong();
        IntConsumer release = number -> {
            end.set(Time.now());
            room.release();
        };
        Sample sample = run(rig, load, setup, release, sender -> {
            start.set(Time.now());
            while (sender.left() > 0) {
                room.acquire();
                sender.send(1 + room.drainPermits());
            }
        });
        return sample.with(Metric.RATE, Time.perSecond(load.messages(), end.get() - start.get()));
    }

    private static Sample run(Rig rig, Load load, Setup setup, IntConsumer onOutput, Feed feed) throws Exception {
        try (Rig.Lease lease = rig.lease();
                Connection sending = rig.broker().connect()) {
            Job job = new Job(rig.broker(), lease.queues(), load, setup);
            Receiver receiver = new Receiver(
                    lease.connection(), job.queues().output(), load, onOutput.andThen(number -> rig.progress()));
            try (Consumers consumers = new Consumers(rig, job)) {
                consumers.startAt(new LocalSite());
                consumers.awaitSubscribed();
                feed.into(Sender.ofInput(sending, job));
                consumers.awaitSettled();
                List<Site.Report> reports = consumers.stop();
                receiver.verify();
                return consumers.sample(reports);
            }
        }
    }
}
