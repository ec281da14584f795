package io.drover.competing;

/** Adds up the time that a consumer has work, commits included. Its thread switches it; the scaler reads it. */
final class BusyClock {
    private boolean busy;
    private long since;
    private long total;

    synchronized void set(boolean nowBusy) {
        long now = System.nanoTime();
        if (busy) {
            total += now - since;
        }
        busy = nowBusy;
        since = now;
    }

    /** Returns the busy time since the last call. */
    synchronized long take() {
        set(busy);
        long taken = total;
        total = 0;
        return taken;
    }
}
