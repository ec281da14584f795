package io.drover.app;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.TransportConnector;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.broker.region.policy.SharedDeadLetterStrategy;
import org.apache.activemq.plugin.StatisticsBrokerPlugin;
import org.apache.activemq.security.AuthenticationUser;
import org.apache.activemq.security.SimpleAuthenticationPlugin;
import org.apache.activemq.store.kahadb.KahaDBPersistenceAdapter;
import org.apache.activemq.usage.SystemUsage;
import org.jspecify.annotations.Nullable;

/** An ActiveMQ broker in this process, which syncs every commit to disk. Whoever starts it stops it, last of all. */
public final class EmbeddedBroker implements AutoCloseable {
    /** Room in a frame, beyond the largest body, for properties: a dead letter adds about 10 KiB of them. */
    private static final long HEADROOM = 64 * 1024;

    private final BrokerService broker = new BrokerService();
    private final Path data;
    private final FileChannel lock;
    private String url = "";
    private @Nullable DeliveryCounts deliveryCounts;

    private EmbeddedBroker(Path data) {
        this.data = data;
        this.lock = lock(data);
    }

    /** Starts a broker with default settings on a free loopback port, stored in {@code data}. */
    public static EmbeddedBroker startTemporary(Path data) {
        return start(Settings.defaults(data).with(Key.DATA_DIR, ".").with(Key.EMBEDDED_PORT, "0"));
    }

    /**
     * Starts the broker that the settings describe.
     *
     * @throws UserError if its port is busy or its data folder in use
     */
    public static EmbeddedBroker start(Settings settings) {
        EmbeddedBroker embedded = new EmbeddedBroker(settings.path(Key.DATA_DIR));
        try {
            embedded.open(settings);
            return embedded;
        } catch (Exception e) {
            try (embedded) {
                throw explain(settings, e);
            }
        }
    }

    /** Returns the URL for clients on this machine. */
    public String url() {
        return url;
    }

    /** Returns the broker itself, for its queue statistics. */
    public BrokerService service() {
        return broker;
    }

    /** Runs this when the broker stops, which it does by itself if its disk fails. */
    public void onStop(Runnable action) {
        broker.addShutdownHook(action);
    }

    /** Throws a {@link UserError} if the broker has stopped by itself. */
    public void checkRunning() {
        if (broker.isStopping() || broker.isStopped()) {
            throw new UserError("the embedded broker stopped by itself. The log above says why.");
        }
    }

    /** Makes the coming stop count as a crash, for when a message is still running and may have caused it. */
    public void keepDeliveryCounts() {
        deliveryCounts = null;
    }

    private void open(Settings settings) throws Exception {
        InetAddress host = InetAddress.getByName(settings.text(Key.EMBEDDED_HOST));
        broker.setBrokerName("drover");
        broker.setDataDirectoryFile(data.toFile());
        broker.setTmpDataDirectory(data.resolve("spool").toFile());
        broker.setUseJmx(false);
        broker.setUseShutdownHook(false); // It would race the routes' drain.
        broker.setAdvisorySupport(false);
        broker.setPersistenceAdapter(store());
        QueueMemory memory = new QueueMemory(broker.getSystemUsage().getMemoryUsage());
        broker.setDestinationPolicy(policy(memory));
        DeliveryCounts counts = new DeliveryCounts(data.resolve("broker.deliveries"));
        broker.setPlugins(plugins(settings, host, counts, memory, new StatisticsBrokerPlugin()));
        limitDisk(broker.getSystemUsage());

        String options = "wireFormat.maxFrameSize=" + (settings.bytes(Key.MAX_MESSAGE_SIZE) + HEADROOM);
        int port = settings.number(Key.EMBEDDED_PORT);
        TransportConnector connector =
                broker.addConnector(new URI("tcp", null, host.getHostAddress(), port, null, options, null));
        broker.start();

        InetAddress local = host.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : host;
        int bound = connector.getServer().getSocketAddress().getPort();
        url = new URI("tcp", null, local.getHostAddress(), bound, null, null, null).toString();
        new BrokerAddress(url, broker.getBroker().getBrokerId().getValue()).write(data);
        deliveryCounts = counts;
    }

    private KahaDBPersistenceAdapter store() throws IOException {
        KahaDBPersistenceAdapter store = new KahaDBPersistenceAdapter();
        store.setDirectory(data.resolve("kahadb").toFile());
        store.setUseLock(false); // Its lock waits for ever, in silence; ours fails at once.
        // KahaDB encodes a whole index page for each change to it, and that is most of a busy broker's work. So pages
        // are a quarter of the usual size, and the cache and the write batch have four times as many.
        store.setIndexCacheSize(4 * store.getIndexCacheSize());
        store.setIndexWriteBatchSize(4 * store.getIndexWriteBatchSize());
        store.getStore().getPageFile().setPageSize(1024);
        return store;
    }

    private static PolicyMap policy(QueueMemory memory) {
        SharedDeadLetterStrategy deadLetters = new SharedDeadLetterStrategy();
        deadLetters.setProcessNonPersistent(true);
        PolicyEntry entry = new PolicyEntry();
        entry.setDeadLetterStrategy(deadLetters);
        // A blocked send also blocks the commit that would make room, so a backlog goes to disk instead.
        entry.setProducerFlowControl(false);
        entry.setBlockedProducerWarningInterval(0); // A queue at its memory limit is normal here.
        entry.setMemoryLimit(QueueMemory.LEAST);
        entry.setMessageInterceptorStrategy(memory);
        entry.setMessageGroupMapFactoryType("simple"); // The default forgets group owners past 1,024 groups.
        PolicyMap policy = new PolicyMap();
        policy.setDefaultEntry(entry);
        return policy;
    }

    private void limitDisk(SystemUsage usage) throws IOException {
        // Limits above the free space are lowered anyway, with a warning at each start.
        long free = Files.getFileStore(data).getUsableSpace();
        usage.getStoreUsage().setLimit(broker.getPersistenceAdapter().size() + free / 10 * 9);
        usage.getTempUsage().setLimit(free / 2);
        usage.setSendFailIfNoSpace(true);
    }

    /** Returns these plugins, and one that checks logins if the settings have one. */
    private static BrokerPlugin[] plugins(Settings settings, InetAddress host, BrokerPlugin... always) {
        List<BrokerPlugin> plugins = new ArrayList<>(List.of(always));
        if (settings.optional(Key.BROKER_USER).isPresent()
                && settings.optional(Key.BROKER_PASSWORD).isPresent()) {
            plugins.add(new SimpleAuthenticationPlugin(List.of(
                    new AuthenticationUser(settings.text(Key.BROKER_USER), settings.text(Key.BROKER_PASSWORD), ""))));
        } else if (!host.isLoopbackAddress()) {
            throw new UserError(Key.EMBEDDED_HOST.property() + " is " + settings.text(Key.EMBEDDED_HOST)
                    + ", which other machines can reach. Set " + Key.BROKER_USER.property() + " and "
                    + Key.BROKER_PASSWORD.property() + ", which the broker then demands.");
        }
        return plugins.toArray(BrokerPlugin[]::new);
    }

    private static FileChannel lock(Path data) {
        try {
            FileChannel channel = FileChannel.open(
                    Files.createDirectories(data).resolve("broker.lock"),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE);
            if (channel.tryLock() != null) {
                return channel;
            }
            channel.close();
            throw inUse(data);
        } catch (OverlappingFileLockException e) {
            throw inUse(data);
        } catch (IOException e) {
            throw new UserError(
                    "cannot write to the data folder " + data + ". Check its permissions, or set "
                            + Key.DATA_DIR.property() + ".",
                    e);
        }
    }

    private static UserError inUse(Path data) {
        String shared = BrokerAddress.read(data).map(found -> "=" + found.url()).orElse("");
        return new UserError("the data folder " + data + " is locked by another Drover. Stop that one, or share its"
                + " broker with " + Key.BROKER_URL.variable() + shared + ".");
    }

    private static UserError explain(Settings settings, Exception failure) {
        if (failure instanceof UserError mistake) {
            return mistake;
        }
        if (UserError.causedBy(failure, BindException.class)) {
            return new UserError(
                    "the broker cannot listen on " + settings.text(Key.EMBEDDED_HOST) + ":"
                            + settings.text(Key.EMBEDDED_PORT) + ": " + UserError.reason(failure) + ". Set "
                            + Key.EMBEDDED_PORT.property() + " to a free port, or " + Key.BROKER_URL.property()
                            + " to use a broker that is already there.",
                    failure);
        }
        return new UserError("the broker cannot start: " + UserError.reason(failure), failure);
    }

    @Override
    public void close() {
        try (lock) {
            BrokerAddress.remove(data);
            broker.stop();
            if (deliveryCounts != null) {
                deliveryCounts.clear();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (Exception e) {
            throw new IllegalStateException("The broker did not stop cleanly", e);
        }
    }
}
