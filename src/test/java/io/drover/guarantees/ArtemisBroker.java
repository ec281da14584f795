package io.drover.guarantees;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.ActiveMQSecurityException;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.paging.PagingStore;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.server.ServerSession;
import org.apache.activemq.artemis.core.server.plugin.ActiveMQServerMessagePlugin;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.core.transaction.Transaction;

/** Artemis with a synced journal, and the limit of ten deliveries and the dead-letter address of a new instance. */
final class ArtemisBroker implements LocalBroker {
    static final String OWN_DEAD_LETTERS = "DLQ";

    private final ActiveMQServer server;
    private volatile String refusedQueue = "";
    private volatile CompletableFuture<Void> felt = new CompletableFuture<>();
    private PagingStore blocked;

    ArtemisBroker(Path store) throws Exception {
        Configuration config = new ConfigurationImpl()
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .setJournalType(JournalType.NIO)
                .setJournalBufferTimeout_NIO(100_000)
                .setMaxDiskUsage(-1)
                .addAcceptorConfiguration("core", "tcp://127.0.0.1:0")
                .addQueueConfiguration(QueueConfiguration.of(OWN_DEAD_LETTERS).setRoutingType(RoutingType.ANYCAST))
                .addAddressSetting("#", new AddressSettings().setDeadLetterAddress(SimpleString.of(OWN_DEAD_LETTERS)));
        config.setBrokerInstance(store.toFile());
        config.registerBrokerPlugin(new Saboteur());
        server = ActiveMQServers.newActiveMQServer(config);
        server.start();
    }

    @Override
    public int port() {
        return server.getRemotingService().getAcceptor("core").getActualPort();
    }

    @Override
    public Future<?> refuseSendsTo(String queue) {
        felt = new CompletableFuture<>();
        refusedQueue = queue;
        return felt;
    }

    /** Artemis withholds credits from producers and does not say when one runs out, so the result is complete at once. */
    @Override
    public Future<?> fill(String queue) throws Exception {
        blocked = server.getPagingManager().getPageStore(SimpleString.of(queue));
        blocked.block();
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public void heal() {
        refusedQueue = "";
        if (blocked != null) {
            blocked.unblock();
        }
    }

    @Override
    public void close() throws Exception {
        server.stop();
    }

    private final class Saboteur implements ActiveMQServerMessagePlugin {
        @Override
        public void beforeSend(ServerSession session, Transaction tx, Message message, boolean direct, boolean noQueue)
                throws ActiveMQException {
            if (refusedQueue.equals(message.getAddress())) {
                felt.complete(null);
                // A refusal by the security store dooms the transaction in the same way.
                ActiveMQException refusal = new ActiveMQSecurityException("No permission to send to " + refusedQueue);
                if (tx != null) {
                    tx.markAsRollbackOnly(refusal);
                }
                throw refusal;
            }
        }
    }
}
