package io.drover.app;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets a command finish tidily on Ctrl-C or SIGTERM: it is asked to stop, and the JVM waits until this is closed. */
public final class StopSignal implements AutoCloseable {
    private final CountDownLatch finished = new CountDownLatch(1);
    private final Thread hook;

    /** @param patienceSeconds how long the JVM waits, since a silent broker must not keep it alive */
    public StopSignal(long patienceSeconds, Runnable askToStop) {
        hook = new Thread(() -> stop(patienceSeconds, askToStop), "drover-stop");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    private void stop(long patienceSeconds, Runnable askToStop) {
        askToStop.run();
        try {
            finished.await(patienceSeconds, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        finished.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and ends now.
        }
    }
}
