package io.drover.guarantees;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * What handlers did, in a file that every JVM of a scenario maps into memory. It survives {@code kill -9}, shows overlap
 * between processes, and costs a handler a few atomic operations.
 */
final class Blackboard {
    private static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final int MOST_WORKERS = 1_000;

    private static final int STARTED = 0;
    private static final int RUNS = 1;
    private static final int GATE = 2;
    private static final int DEAD_WORKERS = 3;
    private static final int RUNS_BY_WORKER = DEAD_WORKERS + MOST_WORKERS;
    private static final int KEY_HOLDERS = RUNS_BY_WORKER + MOST_WORKERS;
    private static final int RUNS_BY_MESSAGE = KEY_HOLDERS + Workload.MOST_KEYS;
    private static final int OVERLAPS = RUNS_BY_MESSAGE + Workload.MOST_MESSAGES;
    private static final int END = OVERLAPS + Workload.MOST_MESSAGES;

    private final ByteBuffer cells;

    Blackboard(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            cells = channel.map(FileChannel.MapMode.READ_WRITE, 0, (long) END * Integer.BYTES);
        }
    }

    /** Notes the start of an attempt by a worker, numbered from 1. */
    void enter(int worker, int id, int key) {
        int holder = (int) INT.getAndSet(cells, (KEY_HOLDERS + key) * Integer.BYTES, worker);
        if (holder != 0 && get(DEAD_WORKERS + holder) == 0) {
            increment(OVERLAPS + id);
        }
        increment(RUNS);
        increment(RUNS_BY_WORKER + worker);
        if (increment(RUNS_BY_MESSAGE + id) == 0) {
            increment(STARTED);
        }
    }

    void leave(int worker, int key) {
        var unused = (boolean) INT.compareAndSet(cells, (KEY_HOLDERS + key) * Integer.BYTES, worker, 0);
    }

    /** Frees the keys of a worker that will never leave them. */
    void bury(int worker) {
        increment(DEAD_WORKERS + worker);
    }

    void openGate() {
        increment(GATE);
    }

    boolean gateIsOpen() {
        return get(GATE) != 0;
    }

    /** Counts the messages that have had at least one attempt. */
    int started() {
        return get(STARTED);
    }

    int runs() {
        return get(RUNS);
    }

    int runs(int id) {
        return get(RUNS_BY_MESSAGE + id);
    }

    int runsBy(int worker) {
        return get(RUNS_BY_WORKER + worker);
    }

    boolean overlapped(int id) {
        return get(OVERLAPS + id) != 0;
    }

    private int get(int cell) {
        return (int) INT.getVolatile(cells, cell * Integer.BYTES);
    }

    private int increment(int cell) {
        return (int) INT.getAndAdd(cells, cell * Integer.BYTES, 1);
    }
}
