package io.drover.guarantees;

import io.drover.support.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** A broker in a JVM of its own, and a standby in another that waits for the lock on their shared store. */
final class BrokerPair implements Broker {
    static final String LISTENING = "broker port: ";

    private final Vendor vendor;
    private final Path store;
    private ChildJvm active;
    private ChildJvm standby;
    private int port;

    BrokerPair(Vendor vendor, Path store) {
        this.vendor = vendor;
        this.store = store;
        standby = launch();
        promoteStandby();
    }

    public static void main(String[] args) throws Exception {
        LocalBroker broker = Vendor.valueOf(args[0]).startBroker(Path.of(args[1]));
        System.out.println(LISTENING + broker.port());
        new CountDownLatch(1).await();
    }

    static int portOf(ChildJvm broker) {
        return Integer.parseInt(broker.awaitLine(LISTENING).substring(LISTENING.length()));
    }

    @Override
    public int port() {
        return port;
    }

    /** Kills the active broker, and waits until the standby has recovered the store and listens on its own port. */
    void crash(Runnable whenDead) {
        active.kill();
        whenDead.run();
        promoteStandby();
    }

    @Override
    public void close() {
        standby.close();
        active.close();
    }

    private void promoteStandby() {
        active = standby;
        port = portOf(active);
        standby = launch();
    }

    private ChildJvm launch() {
        return ChildJvm.start(List.of("-Xmx1g"), jar -> true, BrokerPair.class, vendor.name(), store.toString());
    }
}
