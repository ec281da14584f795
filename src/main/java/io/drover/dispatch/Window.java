package io.drover.dispatch;

/**
 * What a subscription holds unacknowledged, in messages and bytes, and how much more it may fetch. A message's size is
 * unknown until it arrives, so credit is given a little at a time. Thread-safe.
 */
final class Window {
    static final int MOST_CREDIT = 192;

    private final long byteBudget;
    private int held;
    private long bytes;
    private double typicalBytes;
    private long arrivals;

    Window(long byteBudget) {
        this.byteBudget = byteBudget;
    }

    synchronized void arrived(int size) {
        held++;
        arrivals++;
        bytes += size;
        typicalBytes = Math.max(size, typicalBytes + (size - typicalBytes) / 64);
    }

    synchronized void settled(int messages, long size) {
        held -= messages;
        bytes -= size;
    }

    synchronized int held() {
        return held;
    }

    /**
     * Returns how many messages the subscription may hold now: at least 1, so that a message larger than the budget
     * passes alone.
     *
     * @param stretch how many times the byte budget applies
     */
    synchronized int allowance(int mostMessages, int stretch) {
        double byBytes = (double) (byteBudget * stretch - bytes) / Math.max(1, typicalBytes);
        double credit = Math.min(Math.min(MOST_CREDIT, 8.0 * (double) arrivals), byBytes);
        return (int) Math.max(1, Math.min(mostMessages, held + credit));
    }
}
