package io.drover.failure;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Lets one attempt run alone in this JVM, across all routes, so that a crash can be laid at its door. Other attempts pay
 * an uncontended counter for it.
 */
final class Solitude {
    /** An attempt that outlasts this is unlikely to crash in the very moment that the suspect runs. */
    private static final long LONGEST_DRAIN = SECONDS.toNanos(10);

    private static final long POLL_MILLIS = 5;
    private static final Semaphore TURN = new Semaphore(1, true);
    private static final AtomicInteger RUNNING = new AtomicInteger();
    private static final AtomicReference<@Nullable CountDownLatch> SOLO = new AtomicReference<>();

    private Solitude() {}

    /** Waits until no suspect is running alone. Pair it with {@link #leaveCompany}. */
    static void joinCompany() throws InterruptedException {
        while (true) {
            RUNNING.incrementAndGet();
            CountDownLatch solo = SOLO.get();
            if (solo == null) {
                return;
            }
            RUNNING.decrementAndGet();
            solo.await();
        }
    }

    static void leaveCompany() {
        RUNNING.decrementAndGet();
    }

    /** Holds back new attempts and waits for the running ones. Pair it with {@link #end}, from any thread. */
    static void begin() throws InterruptedException {
        TURN.acquire();
        SOLO.set(new CountDownLatch(1));
        try {
            long start = System.nanoTime();
            while (RUNNING.get() > 0 && System.nanoTime() - start < LONGEST_DRAIN) {
                MILLISECONDS.sleep(POLL_MILLIS);
            }
        } catch (InterruptedException e) {
            end();
            throw e;
        }
    }

    static void end() {
        Objects.requireNonNull(SOLO.getAndSet(null)).countDown();
        TURN.release();
    }
}
