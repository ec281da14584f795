package io.drover.dispatch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.DeadLetterException;
import io.drover.delivery.Envelope;
import io.drover.failure.Attempts;
import io.drover.failure.Gate;
import io.drover.failure.RouteParts;
import io.drover.provider.Received;
import io.drover.provider.Subscription;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Moves one subscription's messages to the performers and keeps its window full. For one thread. */
final class Dispatcher {
    private static final long TICK = SECONDS.toNanos(1);
    private static final long BRIEF = MILLISECONDS.toNanos(5);
    private static final long RATE_PERIOD = MILLISECONDS.toNanos(50);
    private static final int DEFAULT_WINDOW = 4_096;
    private static final int LARGEST_HANDFUL = 64;
    /** Puts a message that the breaker has seen fail behind all that it hasn't. */
    private static final long POOR_PROBE = 1L << 40;

    private final RouteParts parts;
    private final Gate gate;
    private final Attempts attempts;
    private final @Nullable Keys keys;
    private final int configuredWindow;
    private final Performers performers;
    private final Epoch epoch;
    private final Subscription subscription;
    private final Window window;
    private final List<Job> jobs = new ArrayList<>();
    private @Nullable Gathering gathering;
    private long positions;
    private int allowance = 1;
    private long periodStart = System.nanoTime();
    private int inThisPeriod;
    private int inLastPeriod;

    Dispatcher(
            RouteParts parts,
            Attempts attempts,
            @Nullable Keys keys,
            int configuredWindow,
            Performers performers,
            Epoch epoch) {
        this.parts = parts;
        this.gate = parts.gate();
        this.attempts = attempts;
        this.keys = keys;
        this.configuredWindow = configuredWindow;
        this.performers = performers;
        this.epoch = epoch;
        this.subscription = epoch.subscription();
        this.window = epoch.window();
    }

    /**
     * Runs until the gate is closed and all started work is committed.
     *
     * @param everySecond is told whether the window is full
     */
    void run(Consumer<Boolean> everySecond) throws JMSException {
        long tickedAt = System.nanoTime();
        long wait = TICK;
        while (true) {
            boolean closed = gate.access() == Gate.Access.CLOSED;
            if (gate.has(Gate.Reason.ABORTED) || (closed && performers.leaveIfQuiet(epoch))) {
                return;
            }
            receive(closed || gathering != null ? BRIEF : wait);
            epoch.check();
            if (gathering != null) {
                gather(gathering);
            } else if (!closed) {
                allow(window.allowance(mostHeld(), 1));
            }
            wait = Math.min(TICK, performers.offer(jobs));
            jobs.clear();
            if (System.nanoTime() - tickedAt >= TICK) {
                tickedAt = System.nanoTime();
                everySecond.accept(window.allowance(mostHeld(), 1) <= window.held());
            }
        }
    }

    private void receive(long timeoutNanos) throws JMSException {
        Received received = subscription.receive(timeoutNanos);
        for (int count = 1; received != null; received = count++ < LARGEST_HANDFUL ? subscription.receive(0) : null) {
            // A first or redelivered message may come from a subscriber that has just died.
            if (keys != null && gathering == null && (received.position() == 1 || received.redelivered())) {
                gathering = new Gathering(System::nanoTime, window.held() + mostHeld());
            }
            window.arrived(received.bytes());
            if (gathering != null) {
                gathering.add(received);
            } else {
                admit(received);
            }
        }
    }

    private void gather(Gathering current) throws JMSException {
        if (!current.settled()) {
            return;
        }
        int held = window.held();
        allow(window.allowance(current.limit(held), 2));
        // A round trip tells a broker with nothing more to send from a connection that has stalled.
        if (!current.complete(held, allowance) || !subscription.link().answers() || subscription.buffered() > 0) {
            return;
        }
        // On a shared queue the earlier messages of other groups are rightly with other processes.
        if (!parts.source().exclusive() || !current.await(subscription.overtakenBy(current.inQueueOrder()))) {
            gathering = null;
            for (Received received : current.inQueueOrder()) {
                admit(received);
            }
        }
    }

    private void admit(Received received) throws JMSException {
        Envelope envelope = Envelope.open(received);
        inThisPeriod++;
        try {
            // Without a key, a message still must not overlap its own attempt from a lost connection.
            String key = keys == null ? envelope.brokerId() : keys.of(envelope);
            jobs.add(new Job(epoch, envelope, key, positions++ + (gate.poorProbe(envelope.id()) ? POOR_PROBE : 0)));
        } catch (DeadLetterException e) {
            epoch.started();
            epoch.finished(attempts.reject(new Attempts.Turn(envelope, subscription, true, false), e));
        }
    }

    /** Tells the broker of a new allowance, unless the change is too small to be worth a packet. */
    private void allow(int wanted) throws JMSException {
        int step = Math.min(Window.MOST_CREDIT / 4, allowance / 8);
        if (Math.abs(wanted - allowance) > step || allowance <= window.held() + step) {
            allowance = wanted;
            subscription.prefetch(wanted);
        }
    }

    /**
     * Keyed work needs a wide view, to find keys that are free. Other work needs only enough to keep the performers
     * busy; more would be kept from other processes.
     */
    private int mostHeld() {
        int performing = performers.size();
        int most = configuredWindow > 0 ? configuredWindow : Math.max(DEFAULT_WINDOW, 4 * performing);
        if (keys != null) {
            return most;
        }
        double rate = parts.pacer().rate();
        if (rate > 0) {
            return (int) Math.min(most, epoch.unsettled() + 1 + rate / 20);
        }
        if (configuredWindow > 0) {
            return most;
        }
        long now = System.nanoTime();
        if (now - periodStart >= RATE_PERIOD) {
            inLastPeriod = (int) (inThisPeriod * RATE_PERIOD / (now - periodStart));
            inThisPeriod = 0;
            periodStart = now;
        }
        return Math.min(most, performing + 1 + inLastPeriod + epoch.uncommitted());
    }
}
