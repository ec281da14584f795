package io.drover.guarantees;

import io.drover.app.EmbeddedBroker;
import io.drover.support.ChildJvm;
import java.net.URI;
import java.util.concurrent.CountDownLatch;

/** The executable's embedded broker, which lives and dies with the JVM of the one worker. */
final class HostedBroker implements Broker {
    private int port;

    public static void main(String[] args) throws Exception {
        EmbeddedBroker broker =
                EmbeddedBroker.startTemporary(Service.Spec.parse(args).board().getParent());
        System.out.println(BrokerPair.LISTENING + URI.create(broker.url()).getPort());
        Service.main(args);
        // The audit still reads from the broker after the service has stopped.
        new CountDownLatch(1).await();
    }

    /** Waits until the broker in a new worker listens. */
    void movedTo(ChildJvm host) {
        port = BrokerPair.portOf(host);
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public void close() {}
}
