package io.drover.support;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.LoggerFactory;

/**
 * A bad network between clients and a broker on loopback. It understands just enough of OpenWire and of Artemis's core
 * protocol, which both frame a command as length, type and content, to recognise a commit and an answer.
 */
public final class FaultProxy implements AutoCloseable {
    private static final byte[] ARTEMIS_GREETING = "ARTEMIS".getBytes(US_ASCII);
    private static final byte ARTEMIS_COMMIT = 43;
    private static final byte ARTEMIS_ANSWER = 21;
    private static final byte OPENWIRE_TRANSACTION = 7;
    private static final byte OPENWIRE_ONE_PHASE_COMMIT = 2;
    private static final byte OPENWIRE_ANSWER = 30;

    private enum Action {
        DROP_COMMIT,
        HOLD_COMMIT,
        DROP_ANSWER
    }

    private record Trap(Action action, CompletableFuture<Void> sprung) {}

    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Trap> armed = new AtomicReference<>();
    private final AtomicInteger attempts = new AtomicInteger();
    private volatile CompletableFuture<Void> thawed = CompletableFuture.completedFuture(null);
    private volatile int brokerPort;
    private volatile boolean refusing;

    /** Listens on a free port. The broker on {@code brokerPort} need not be up yet. */
    public FaultProxy(int brokerPort) {
        this.brokerPort = brokerPort;
        try {
            listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        spawn(this::accept);
    }

    /** Stands in front of the port of a loopback URL such as {@code tcp://127.0.0.1:61616}. */
    public static FaultProxy to(String brokerUrl) {
        return new FaultProxy(URI.create(brokerUrl).getPort());
    }

    public int port() {
        return listener.getLocalPort();
    }

    public String url() {
        return "tcp://127.0.0.1:" + port();
    }

    /** Leads new connections to another port, for a broker that has come back elsewhere. */
    public void redirect(int port) {
        brokerPort = port;
    }

    /** Counts the connections that clients have ever tried to make. */
    public int attempts() {
        return attempts.get();
    }

    /** Counts the connections that neither side has closed. */
    public int openConnections() {
        return links.size();
    }

    /** Closes every connection. New ones are still accepted. */
    public void cut() {
        links.forEach(Link::close);
    }

    /** Closes every connection, and each new one, until {@link #thaw}: the broker looks down. */
    public void refuse() {
        refusing = true;
        cut();
    }

    /** Keeps connections open, and accepts new ones, but passes nothing on until {@link #thaw}. */
    public synchronized void freeze() {
        if (thawed.isDone()) {
            thawed = new CompletableFuture<>();
        }
    }

    /** Undoes {@link #freeze} and {@link #refuse}. */
    public synchronized void thaw() {
        refusing = false;
        thawed.complete(null);
    }

    /** Drops the next commit and its connection. The result completes when that has happened. */
    public CompletableFuture<Void> cutBeforeNextCommit() {
        return arm(Action.DROP_COMMIT);
    }

    /** Freezes at the next commit, which is dropped with its connection at {@link #thaw}. */
    public CompletableFuture<Void> freezeAtNextCommit() {
        return arm(Action.HOLD_COMMIT);
    }

    /** Lets the next commit reach the broker, then drops its answer and its connection. */
    public CompletableFuture<Void> cutAfterNextCommit() {
        return arm(Action.DROP_ANSWER);
    }

    @Override
    public void close() {
        closeQuietly(listener);
        cut();
        thaw();
    }

    private CompletableFuture<Void> arm(Action action) {
        Trap trap = new Trap(action, new CompletableFuture<>());
        armed.set(trap);
        return trap.sprung();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                new Link(listener.accept()).open();
            } catch (IOException e) {
                ended(e);
            }
        }
    }

    private static void spawn(Runnable work) {
        Thread thread = new Thread(work, "fault-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            ended(e);
        }
    }

    private static void ended(IOException cause) {
        LoggerFactory.getLogger(FaultProxy.class).debug("A socket ended: {}", cause.toString());
    }

    /** One client's connection and its continuation to the broker, with a thread for each direction. */
    private final class Link {
        private final Socket client;
        private final Socket broker = new Socket();
        private volatile boolean artemis;
        private volatile Trap caught;

        Link(Socket client) {
            this.client = client;
        }

        void open() throws IOException {
            attempts.incrementAndGet();
            links.add(this);
            try {
                if (refusing || listener.isClosed()) {
                    throw new IOException("refused");
                }
                broker.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), brokerPort));
                client.setTcpNoDelay(true);
                broker.setTcpNoDelay(true);
            } catch (IOException e) {
                close();
                throw e;
            }
            spawn(() -> pump(client, broker));
            spawn(() -> pump(broker, client));
        }

        void close() {
            closeQuietly(client);
            closeQuietly(broker);
            links.remove(this);
            if (caught != null) {
                caught.sprung().complete(null);
            }
        }

        private void pump(Socket from, Socket to) {
            boolean upstream = from == client;
            try {
                var in = new DataInputStream(new BufferedInputStream(from.getInputStream(), 1 << 16));
                var out = new DataOutputStream(new BufferedOutputStream(to.getOutputStream(), 1 << 16));
                if (upstream) {
                    passGreeting(in, out);
                }
                while (true) {
                    byte[] frame = new byte[in.readInt()];
                    in.readFully(frame);
                    thawed.join();
                    if (upstream ? dropsCommit(frame) : dropsAnswer(frame)) {
                        out.flush();
                        return;
                    }
                    out.writeInt(frame.length);
                    out.write(frame);
                    if (in.available() == 0) {
                        out.flush();
                    }
                }
            } catch (IOException e) {
                ended(e);
            } finally {
                close();
            }
        }

        private void passGreeting(DataInputStream in, DataOutputStream out) throws IOException {
            in.mark(ARTEMIS_GREETING.length);
            artemis = Arrays.equals(in.readNBytes(ARTEMIS_GREETING.length), ARTEMIS_GREETING);
            if (artemis) {
                out.write(ARTEMIS_GREETING);
            } else {
                in.reset();
            }
        }

        private boolean dropsCommit(byte[] frame) {
            boolean commit = artemis
                    ? frame[0] == ARTEMIS_COMMIT
                    : frame[0] == OPENWIRE_TRANSACTION && frame[frame.length - 1] == OPENWIRE_ONE_PHASE_COMMIT;
            if (!commit || caught != null) {
                return false;
            }
            caught = armed.getAndSet(null);
            if (caught != null && caught.action() == Action.HOLD_COMMIT) {
                freeze();
                caught.sprung().complete(null);
                thawed.join();
            }
            return caught != null && caught.action() != Action.DROP_ANSWER;
        }

        private boolean dropsAnswer(byte[] frame) {
            return caught != null
                    && caught.action() == Action.DROP_ANSWER
                    && frame[0] == (artemis ? ARTEMIS_ANSWER : OPENWIRE_ANSWER);
        }
    }
}
