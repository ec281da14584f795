package io.drover.guarantees;

/** A running broker on loopback. */
interface Broker extends AutoCloseable {
    int port();
}
