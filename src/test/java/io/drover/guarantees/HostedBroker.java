package io.drover.guarantees;

import io.drover.app.EmbeddedBroker;
import io.drover.support.ChildJvm;
import java.net.URI;

/** The executable's embedded broker, which lives and dies with the JVM of the one worker. */
final class HostedBroker implements Broker {
    private int port;

    public static void main(String[] args) throws Exception {
        EmbeddedBroker broker =
                EmbeddedBroker.startTemporary(Service.Spec.parse(args).board().getParent());
        System.out.println(BrokerPair.LISTENING + URI.create(broker.url()).getPort());
        Service.main(args);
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
