package io.drover.guarantees;

import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.activemq.broker.BrokerFilter;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.ProducerBrokerExchange;
import org.apache.activemq.broker.TransportConnector;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.Message;
import org.apache.activemq.store.kahadb.KahaDBPersistenceAdapter;

/** ActiveMQ Classic on KahaDB, with disk sync and no policy that would help Drover. */
final class ClassicBroker implements LocalBroker {
    private static final long STORE_LIMIT = 8L << 30;

    private final BrokerService service = new BrokerService();
    private final int port;
    private volatile long rollbackLagMillis;
    private volatile String refusedQueue = "";
    private volatile CompletableFuture<Void> felt = new CompletableFuture<>();

    ClassicBroker(Path store) throws Exception {
        KahaDBPersistenceAdapter kaha = new KahaDBPersistenceAdapter();
        kaha.setDirectory(store.resolve("kahadb").toFile());
        kaha.getLocker().setLockAcquireSleepInterval(50);
        service.setBrokerName("guarantees");
        service.setDataDirectoryFile(store.toFile());
        service.setPersistenceAdapter(kaha);
        service.setUseJmx(false);
        service.setUseShutdownHook(false);
        service.getSystemUsage().getMemoryUsage().setLimit(128L << 20);
        service.getSystemUsage().getStoreUsage().setLimit(STORE_LIMIT);
        service.setPlugins(new BrokerPlugin[] {Saboteur::new});
        TransportConnector connector = new TransportConnector();
        connector.setUri(URI.create("tcp://127.0.0.1:0"));
        service.addConnector(connector);
        service.start();
        port = connector.getServer().getSocketAddress().getPort();
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public Future<?> refuseSendsTo(String queue) {
        felt = new CompletableFuture<>();
        refusedQueue = queue;
        return felt;
    }

    @Override
    public Future<?> fill(String queue) {
        felt = new CompletableFuture<>();
        service.getSystemUsage().getStoreUsage().setLimit(1);
        return felt;
    }

    /** Widens the gap between handing on a lost connection's messages and rolling back its transaction. */
    void lagRollbacks(long millis) {
        rollbackLagMillis = millis;
    }

    @Override
    public void heal() {
        refusedQueue = "";
        service.getSystemUsage().getStoreUsage().setLimit(STORE_LIMIT);
    }

    @Override
    public void close() throws Exception {
        heal();
        service.stop();
    }

    private final class Saboteur extends BrokerFilter {
        Saboteur(org.apache.activemq.broker.Broker next) {
            super(next);
        }

        @Override
        public void send(ProducerBrokerExchange exchange, Message message) throws Exception {
            if (message.getDestination().getPhysicalName().equals(refusedQueue)) {
                felt.complete(null);
                throw new SecurityException("Not authorized to write to: " + message.getDestination());
            }
            if (service.getSystemUsage().getStoreUsage().isFull()) {
                felt.complete(null);
            }
            super.send(exchange, message);
        }

        @Override
        public void removeConnection(ConnectionContext context, ConnectionInfo info, Throwable error) throws Exception {
            if (!context.getTransactions().isEmpty()) {
                Thread.sleep(rollbackLagMillis);
            }
            super.removeConnection(context, info, error);
        }
    }
}
