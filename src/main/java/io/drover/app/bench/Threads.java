package io.drover.app.bench;

/** Starts the bench's own threads. They are daemons, so a run that hangs can be left behind. */
final class Threads {
    private Threads() {}

    static Thread start(String name, Runnable task) {
        Thread thread = new Thread(task, "bench-" + name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
