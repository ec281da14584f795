package io.drover.guarantees;

import io.drover.support.FaultProxy;
import java.util.List;

/** The two addresses that workers may know a broker by. At most one of them leads to it. */
final class Network implements AutoCloseable {
    enum Url {
        TCP,
        FAILOVER
    }

    private final Vendor vendor;
    private final Url kind;
    private final List<FaultProxy> addresses;
    private int active;

    Network(Vendor vendor, Url kind, int brokerPort) {
        this.vendor = vendor;
        this.kind = kind;
        addresses = List.of(new FaultProxy(brokerPort), new FaultProxy(brokerPort));
        addresses.get(1).refuse();
    }

    String url() {
        String first = addresses.get(0).url();
        String both = "(" + first + "," + addresses.get(1).url() + ")";
        if (vendor == Vendor.CLASSIC) {
            return kind == Url.TCP ? first : "failover:" + both;
        }
        // Artemis's client waits out its callTimeout, 30 s by default, for a connection that is accepted and then
        // closed.
        return kind == Url.TCP ? first + "?callTimeout=1000" : both + "?callTimeout=1000&reconnectAttempts=-1";
    }

    FaultProxy proxy() {
        return addresses.get(active);
    }

    /** Crashes the broker. Its successor answers at the same {@code tcp:} address, or at the other of a failover URL. */
    void replace(BrokerPair brokers) {
        brokers.crash(proxy()::refuse);
        active = kind == Url.TCP ? 0 : 1 - active;
        proxy().redirect(brokers.port());
        proxy().thaw();
    }

    int openConnections() {
        return addresses.stream().mapToInt(FaultProxy::openConnections).sum();
    }

    @Override
    public void close() {
        addresses.forEach(FaultProxy::close);
    }
}
