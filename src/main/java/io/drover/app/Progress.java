package io.drover.app;

import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;

/** Shows how far a long job is: a redrawn bar on a terminal, and a line now and then elsewhere. For one thread. */
public final class Progress implements AutoCloseable {
    /** The total of a job whose size isn't known. */
    public static final long UNKNOWN = -1;

    private static final int BAR = 24;

    private final PrintWriter err;
    private final String label;
    private final long total;
    private final boolean redraws = Terminal.redraws();
    private final long interval = TimeUnit.MILLISECONDS.toNanos(redraws ? 100 : 2_000);
    private final long started = System.nanoTime();
    private long shownAt = started;
    private int width;

    public Progress(PrintWriter err, String label, long total) {
        this.err = err;
        this.label = Terminal.safe(label);
        this.total = total;
    }

    /** Reports how many are done in all. Cheap enough to call for every message. */
    public void update(long done) {
        long now = System.nanoTime();
        if (now - shownAt < interval) {
            return;
        }
        shownAt = now;
        String line = label + " " + amount(done) + ", " + Terminal.count((long) (done * 1e9 / (now - started))) + "/s";
        if (redraws) {
            draw(line);
        } else {
            err.println(line);
        }
    }

    private String amount(long done) {
        if (total <= 0) {
            return Terminal.count(done);
        }
        int filled = (int) (Math.min(done, total) * BAR / total);
        return "[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] " + Terminal.count(done) + " of "
                + Terminal.count(total);
    }

    private void draw(String line) {
        err.print("\r" + line + " ".repeat(Math.max(0, width - line.length())) + "\r");
        err.flush();
        width = line.length();
    }

    /** Erases the bar, so that the result stands alone. */
    @Override
    public void close() {
        if (width > 0) {
            draw("");
        }
    }
}
