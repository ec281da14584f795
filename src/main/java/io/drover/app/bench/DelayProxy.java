package io.drover.app.bench;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A loopback port that leads to a server, with every byte delayed in each direction and no limit on bandwidth. */
final class DelayProxy implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DelayProxy.class);
    private static final int CHUNK_BYTES = 64 * 1024;
    private static final int MOST_CHUNKS = 1024;

    private final ServerSocket listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
    private final String host;
    private final int port;
    private final long delayNanos;

    /** Bytes on their way. None at all mark the end of the stream. */
    private static final class Chunk {
        final byte[] bytes;
        final long due;

        Chunk(byte[] bytes, long due) {
            this.bytes = bytes;
            this.due = due;
        }
    }

    private interface Pump {
        void run() throws IOException, InterruptedException;
    }

    DelayProxy(String host, int port, Duration delay) throws IOException {
        this.host = host;
        this.port = port;
        delayNanos = delay.toNanos();
        start(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    private void accept() throws IOException {
        while (!listener.isClosed()) {
            Socket client = listener.accept();
            start(() -> {
                try (client;
                        Socket server = new Socket(host, port)) {
                    Thread answers = start(() -> carry(server, client));
                    carry(client, server);
                    answers.join();
                }
            });
        }
    }

    /** Reads on a second thread, so that what is sent during a delay is not delayed twice. */
    private void carry(Socket from, Socket to) throws IOException, InterruptedException {
        BlockingQueue<Chunk> inFlight = new ArrayBlockingQueue<>(MOST_CHUNKS);
        Thread reader = start(() -> read(from, inFlight));
        try (to) {
            to.setTcpNoDelay(true);
            for (Chunk chunk = inFlight.take(); chunk.bytes.length > 0; chunk = inFlight.take()) {
                Time.sleepUntil(chunk.due);
                to.getOutputStream().write(chunk.bytes);
            }
        } finally {
            reader.interrupt();
        }
    }

    private void read(Socket from, BlockingQueue<Chunk> inFlight) throws IOException, InterruptedException {
        try {
            InputStream in = from.getInputStream();
            byte[] buffer = new byte[CHUNK_BYTES];
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                inFlight.put(new Chunk(Arrays.copyOf(buffer, count), Time.now() + delayNanos));
            }
        } finally {
            inFlight.put(new Chunk(new byte[0], 0));
        }
    }

    private static Thread start(Pump pump) {
        return Threads.start("proxy", () -> {
            try {
                pump.run();
            } catch (IOException | InterruptedException e) {
                LOG.debug("A proxied connection ended", e);
            }
        });
    }

    /** Takes no new connections. Open ones end when either side closes. */
    @Override
    public void close() throws IOException {
        listener.close();
    }
}
