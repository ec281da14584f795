package io.drover.guarantees;

import java.util.List;

/** A running {@link Service}. Closing it only tidies up after a failed test. */
interface Worker extends AutoCloseable {
    /** The exit code of a JVM that a message has halted. */
    int HALTED = 86;

    /** Stops it cleanly, and returns the names of the threads that it left behind. */
    List<String> stop() throws Exception;

    /** Says what it is doing, for a failure message. */
    String describe();

    @Override
    void close();
}
