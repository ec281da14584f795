package io.drover.app.bench;

import io.drover.app.Terminal;
import io.drover.app.UserError;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Warms up a workload's entries and then times them in turn. An entry that fails or hangs costs only its own figure. */
final class Runner {
    private static final long WATCH_MILLIS = 200;
    private static final long CLEAN_UP_SECONDS = 15;

    private final Rig rig;
    private final PrintWriter progress;
    private final Duration patience;

    /** @param patience how long a trial may go without progress */
    Runner(Rig rig, PrintWriter progress, Duration patience) {
        this.rig = rig;
        this.progress = progress;
        this.patience = patience;
    }

    Result run(Workload workload, int rounds) throws IOException, InterruptedException {
        Result result = new Result(workload, new LinkedHashMap<>(), new LinkedHashMap<>());
        List<Workload.Entry> entries = new ArrayList<>(workload.entries());
        progress.println(workload.name() + ": warming up");
        for (Workload.Entry entry : entries) {
            attempt(result, entry, () -> {
                entry.trial().prepare(rig);
                return true;
            });
        }
        for (int round = 1; round <= rounds; round++) {
            for (Workload.Entry entry : entries) {
                if (!result.failures().containsKey(entry.label()) && (round == 1 || !entry.once())) {
                    time(result, entry, "round " + round + " of " + rounds);
                }
            }
            // A machine that drifts during the run then favours no entry.
            Collections.reverse(entries);
        }
        rig.tidy();
        return result;
    }

    private void time(Result result, Workload.Entry entry, String round) throws IOException, InterruptedException {
        attempt(result, entry, () -> entry.trial().run(rig)).ifPresent(sample -> {
            result.samples()
                    .computeIfAbsent(entry.label(), label -> new ArrayList<>())
                    .add(sample);
            Metric leading = Result.leading(sample);
            say(result, entry, round + ": " + leading.format(sample.get(leading)) + " " + leading.heading());
        });
    }

    private <T> Optional<T> attempt(Result result, Workload.Entry entry, Callable<T> step)
            throws IOException, InterruptedException {
        try {
            return Optional.of(watch(step));
        } catch (ExecutionException | RunFailure e) {
            String reason = UserError.reason(e);
            result.samples().remove(entry.label());
            result.failures().put(entry.label(), reason);
            say(result, entry, "failed: " + reason);
            rig.reset();
            return Optional.empty();
        }
    }

    private <T> T watch(Callable<T> step) throws ExecutionException, InterruptedException {
        FutureTask<T> task = new FutureTask<>(step);
        rig.progress();
        Thread thread = Threads.start("trial", task);
        try {
            for (thread.join(WATCH_MILLIS); thread.isAlive(); thread.join(WATCH_MILLIS)) {
                rig.verifyProgress(patience);
            }
            return task.get();
        } finally {
            // An interrupted trial stops its consumers and removes its queues on the way out.
            thread.interrupt();
            TimeUnit.SECONDS.timedJoin(thread, CLEAN_UP_SECONDS);
        }
    }

    private void say(Result result, Workload.Entry entry, String text) {
        progress.println(Terminal.safe(result.workload().name() + ": " + entry.label() + ", " + text));
    }
}
