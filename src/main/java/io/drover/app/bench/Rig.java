package io.drover.app.bench;

import io.drover.app.UserError;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Session;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.command.ActiveMQQueue;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/**
 * What trials run on: the broker, worker processes, proxies and a temporary folder, each made when first needed. One
 * trial at a time uses it, but another thread may watch its progress or take it down.
 */
final class Rig implements AutoCloseable {
    private static final int REMOVAL_ATTEMPTS = 50;
    private static final Duration REMOVAL_PAUSE = Duration.ofMillis(100);

    private final @Nullable Address given;
    private final Path folder = Files.createTempDirectory("drover-bench");
    private final Set<Object> used = ConcurrentHashMap.newKeySet();
    private final Set<String> leftBehind = ConcurrentHashMap.newKeySet();
    private volatile long progressAt = Time.now();
    private volatile String stage = "";

    // Guarded by this.
    private final List<Worker> workers = new ArrayList<>();
    private final Map<Duration, DelayProxy> proxies = new HashMap<>();
    private @Nullable Jvm ownBroker;
    private @Nullable Address address;
    private boolean closed;

    /** @param given the broker to use, or null to start one */
    Rig(@Nullable Address given) throws IOException {
        this.given = given;
        address = given;
    }

    /** Queues for one run, and a connection. Closing removes the queues. */
    final class Lease implements AutoCloseable {
        private final Queues queues = Queues.fresh();
        private final Address broker = broker();
        private final ActiveMQConnection connection = broker.connect();

        private Lease() throws IOException, InterruptedException, JMSException {
            leftBehind.add(queues.stem());
        }

        Queues queues() {
            return queues;
        }

        Connection connection() {
            return connection;
        }

        /** @throws RunFailure if the queue has a message */
        void verifyEmpty(String queue) throws JMSException {
            try (Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE)) {
                if (session.createBrowser(session.createQueue(queue))
                        .getEnumeration()
                        .hasMoreElements()) {
                    throw new RunFailure("messages were left on the queue");
                }
            }
        }

        @Override
        public void close() throws JMSException {
            connection.close();
            try (ActiveMQConnection remover = broker.connect()) {
                for (String queue : queues.all()) {
                    remove(remover, queue);
                    progress();
                }
            }
            leftBehind.remove(queues.stem());
        }
    }

    /** A queue with a consumer can't be removed, and the broker takes a moment to notice that a process has gone. */
    private static void remove(ActiveMQConnection connection, String queue) throws JMSException {
        for (int attempt = 1; ; attempt++) {
            try {
                connection.destroyDestination(new ActiveMQQueue(queue));
                return;
            } catch (JMSException e) {
                if (attempt == REMOVAL_ATTEMPTS || e instanceof JMSSecurityException) {
                    throw e;
                }
                LockSupport.parkNanos(REMOVAL_PAUSE.toNanos());
            }
        }
    }

    Lease lease() throws IOException, InterruptedException, JMSException {
        return new Lease();
    }

    synchronized Address broker() throws IOException, InterruptedException {
        if (address == null) {
            String data = newFolder().toString();
            ownBroker = new Jvm(Jvm.command(List.of("-Xmx2g"), BrokerMain.class, data), folder);
            address = new Address(ownBroker.readLine(), Map.of());
        }
        return address;
    }

    /** Returns the processor time that the bench's own broker has used, if there is one. */
    synchronized @Nullable Duration brokerCpuTime() {
        return ownBroker == null ? null : ownBroker.cpuTime();
    }

    /** Returns the way to the broker with this delay in each direction. */
    synchronized Address broker(Duration distance) throws IOException, InterruptedException {
        Address direct = broker();
        if (distance.isZero()) {
            return direct;
        }
        URI url = URI.create(direct.url());
        if (!"tcp".equals(url.getScheme())) {
            throw new UserError("the delaying proxy needs a tcp:// broker URL, not " + direct);
        }
        DelayProxy proxy = proxies.get(distance);
        if (proxy == null) {
            proxy = new DelayProxy(url.getHost(), url.getPort(), distance);
            proxies.put(distance, proxy);
        }
        String options = url.getRawQuery() == null ? "" : "?" + url.getRawQuery();
        return new Address("tcp://localhost:" + proxy.port() + options, direct.access());
    }

    /** Returns this many worker processes, or this process for 0. Workers stay, warm, until {@link #tidy}. */
    synchronized List<Site> sites(int processes) throws IOException {
        while (workers.size() < processes) {
            workers.add(new Worker(newFolder()));
        }
        return processes == 0 ? List.of(new LocalSite()) : List.copyOf(workers.subList(0, processes));
    }

    synchronized Path newFolder() throws IOException {
        if (closed) {
            throw new RunFailure("the bench is stopping");
        }
        return Files.createTempDirectory(folder, "run");
    }

    /** Returns true once for each thing, which is when it needs a full warm-up. */
    boolean firstUse(Object thing) {
        return used.add(thing);
    }

    /** Says that the trial is not hanging. */
    void progress() {
        progressAt = Time.now();
        stage = "";
    }

    /** Also says how far it is, for the report if it gets no further. */
    void progress(String reached) {
        progressAt = Time.now();
        stage = " after " + reached;
    }

    /** @throws RunFailure if the trial has shown no progress for this long */
    void verifyProgress(Duration patience) {
        if (Time.now() - progressAt > patience.toNanos()) {
            throw new RunFailure("nothing happened for " + patience.toSeconds() + " s" + stage);
        }
    }

    /** Returns the stems of queues that could not be removed from the user's broker. */
    Set<String> leftBehind() {
        return given == null ? Set.of() : Set.copyOf(leftBehind);
    }

    /** Ends the workers and proxies. */
    synchronized void tidy() throws IOException {
        workers.forEach(Worker::close);
        workers.clear();
        for (DelayProxy proxy : proxies.values()) {
            proxy.close();
        }
        proxies.clear();
    }

    /** Also ends the bench's own broker, so that whatever a failed run left running has nothing to work on. */
    synchronized void reset() throws IOException {
        tidy();
        if (ownBroker != null) {
            ownBroker.close();
            ownBroker = null;
            address = null;
            used.clear();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        reset();
        FileSystemUtils.deleteRecursively(folder);
    }
}
