package io.drover.dispatch;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.failure.Attempts;
import io.drover.failure.Gate;
import io.drover.failure.RouteParts;
import io.drover.failure.Verdict;
import io.drover.observe.Lane;
import jakarta.jms.JMSException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The threads that run a dispatcher's messages. One lock guards them and the scheduler. */
final class Performers {
    /** Beyond this many, threads are virtual where the JVM has them. */
    private static final int MOST_PLATFORM_THREADS = 256;

    private final RouteParts parts;
    private final Gate gate;
    private final Attempts attempts;
    private final boolean keyed;
    private final ReentrantLock lock = new ReentrantLock();
    private final KeyScheduler<Job> scheduler;
    private final List<Performer> all = new CopyOnWriteArrayList<>();
    // Last in, first out: light work stays on a few warm threads.
    private final Deque<Performer> idle = new ArrayDeque<>();
    private volatile int size;
    private int active;
    private boolean started;
    // One performer is woken at a time and wakes the next if work remains, which saves a switch for each message.
    private boolean waking;
    private @Nullable Epoch epoch;

    Performers(RouteParts parts, Attempts attempts, boolean keyed) {
        this.parts = parts;
        this.gate = parts.gate();
        this.attempts = attempts;
        this.keyed = keyed;
        this.scheduler = new KeyScheduler<>(System::nanoTime, () -> size);
        gate.onChange(() -> locked(this::wakeAsNeeded));
    }

    int size() {
        return size;
    }

    List<Lane> lanes() {
        return all.stream()
                .map(performer -> performer.lane)
                .sorted(Comparator.comparingInt(Lane::id))
                .toList();
    }

    void start() {
        locked(() -> started = true);
        resize(size);
    }

    void resize(int wanted) {
        List<Performer> added = new ArrayList<>();
        locked(() -> {
            size = wanted;
            BitSet taken = new BitSet();
            all.forEach(performer -> taken.set(performer.lane.id()));
            for (int id = 0; started && active < size; active++) {
                id = taken.nextClearBit(id + 1);
                added.add(new Performer(new Lane(id)));
            }
            all.addAll(added);
            wakeAsNeeded();
        });
        for (Performer performer : added) {
            if (wanted > MOST_PLATFORM_THREADS) {
                parts.crew().spawnLight("performer " + performer.lane.id(), performer);
            } else {
                parts.crew().spawn("performer " + performer.lane.id(), performer);
            }
        }
    }

    /** Replaces the epoch. Work from the old one is dropped, though a key stays busy while its old attempt runs. */
    void switchTo(@Nullable Epoch next) {
        locked(() -> {
            epoch = next;
            scheduler.clear();
        });
    }

    /** Adds jobs, starts any whose retry is due, and returns the nanoseconds until the next retry is. */
    long offer(List<Job> jobs) {
        lock.lock();
        try {
            jobs.forEach(job -> scheduler.add(job.key(), job, job.position()));
            scheduler.hasReady();
            wakeAsNeeded();
            return scheduler.nanosToNextDue();
        } finally {
            lock.unlock();
        }
    }

    /** Drops the epoch if none of its work is under way, and returns whether it did. */
    boolean leaveIfQuiet(Epoch current) {
        lock.lock();
        try {
            boolean quiet = current.unsettled() == 0;
            if (quiet) {
                switchTo(null);
            }
            return quiet;
        } finally {
            lock.unlock();
        }
    }

    List<KeyScheduler.Backlog> longest(int most) {
        lock.lock();
        try {
            return scheduler.longest(most);
        } finally {
            lock.unlock();
        }
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    private void wakeAsNeeded() {
        boolean someMustEnd = gate.stopping() || active > size;
        if (!waking && !idle.isEmpty() && (someMustEnd || mayStart())) {
            waking = true;
            Performer performer = idle.pop();
            performer.called = true;
            performer.call.signal();
        }
    }

    private boolean mayStart() {
        return epoch != null && !epoch.over() && gate.access() != Gate.Access.CLOSED && scheduler.hasReady();
    }

    private final class Performer implements Runnable {
        private final Lane lane;
        private final Condition call = lock.newCondition();
        private boolean called;
        private boolean probing;

        Performer(Lane lane) {
            this.lane = lane;
        }

        @Override
        public void run() {
            for (Job job = exchange(null, new Verdict.Voided()); job != null; ) {
                Verdict verdict = perform(job);
                job = exchange(job, verdict);
            }
            all.remove(this);
        }

        private Verdict perform(Job job) {
            try {
                return attempts.make(
                        new Attempts.Turn(job.envelope(), job.epoch().subscription(), keyed, probing), lane);
            } catch (JMSException | RuntimeException | Error e) {
                job.epoch().fail(e);
                return new Verdict.Voided();
            } finally {
                if (probing) {
                    probing = false;
                    gate.releaseProbe();
                }
            }
        }

        /** Hands in the last job and waits for the next. Returns null when this thread is to end. */
        private @Nullable Job exchange(@Nullable Job last, Verdict verdict) {
            lock.lock();
            try {
                if (last != null) {
                    handIn(last, verdict);
                }
                while (!gate.stopping() && active <= size) {
                    Job job = mayStart() ? takeInTurn() : null;
                    answerCall();
                    if (job != null) {
                        wakeAsNeeded();
                        return job;
                    }
                    idle.push(this);
                    while (!called) {
                        call.awaitUninterruptibly();
                    }
                }
                answerCall();
                active--;
                wakeAsNeeded();
                return null;
            } finally {
                lock.unlock();
            }
        }

        private void answerCall() {
            if (called) {
                called = false;
                waking = false;
            }
        }

        private void handIn(Job job, Verdict verdict) {
            if (!job.epoch().equals(epoch)) {
                scheduler.done(job.key());
            } else if (verdict instanceof Verdict.Settle settle) {
                job.epoch().finished(settle);
                scheduler.done(job.key());
            } else {
                // A void attempt keeps its place too, or the key's next message could overtake it.
                long delay =
                        verdict instanceof Verdict.Again again ? again.delay().toNanos() : SECONDS.toNanos(1);
                scheduler.again(job.key(), job, job.position(), delay);
                job.epoch().putBack();
            }
        }

        private @Nullable Job takeInTurn() {
            awaitTurn();
            if (!mayStart()) {
                return null;
            }
            probing = gate.access() == Gate.Access.PROBE;
            if (probing && !gate.claimProbe()) {
                probing = false;
                return null;
            }
            Job job = Objects.requireNonNull(scheduler.next());
            job.epoch().started();
            return job;
        }

        /** Waits for a turn under {@code maxRate}, before taking a job, so that a pause never waits for it. */
        private void awaitTurn() {
            double rate = parts.pacer().rate();
            for (long wait = parts.pacer().reserve(); wait > 0; ) {
                double booked = rate;
                lock.unlock();
                try {
                    boolean cutShort =
                            gate.await(() -> gate.paused() || parts.pacer().rate() != booked, wait);
                    rate = parts.pacer().rate();
                    wait = cutShort && !gate.paused() ? parts.pacer().reserve() : 0;
                } finally {
                    lock.lock();
                }
            }
        }
    }
}
