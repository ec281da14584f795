package io.drover.app.control;

import com.sun.net.httpserver.HttpServer;
import io.drover.app.Key;
import io.drover.app.Settings;
import io.drover.app.UserError;
import io.drover.app.remote.ConsoleFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.slf4j.LoggerFactory;

/** The HTTP side of {@code drover run}: the console, its API, metrics and health. */
public final class ControlServer implements AutoCloseable {
    private final HttpServer server;
    private final ConsoleFiles files;
    private final Monitor monitor;
    private final String url;

    /** A thread for each request, so that a replay or a slow client delays no probe. The connection limit bounds them. */
    private final ExecutorService threads = Executors.newCachedThreadPool(Monitor.daemons("drover-http"));

    private ControlServer(HttpServer server, ConsoleFiles files, Monitor monitor, String url) {
        this.server = server;
        this.files = files;
        this.monitor = monitor;
        this.url = url;
    }

    /**
     * Starts to serve. Call it before routes start, since it gives the context the registry for their meters.
     *
     * @throws UserError if the port is busy, or the token can't be read or written
     */
    public static ControlServer start(
            CamelContext context, Settings settings, Supplier<List<String>> routeFileProblems) {
        ConsoleFiles files = new ConsoleFiles(settings);
        try {
            Guard guard = new Guard(settings, files.ensureToken());
            HttpServer server = bind(settings);
            String instance = UUID.randomUUID().toString();
            String url = urlOf(server.getAddress());
            Monitor monitor = new Monitor(context, settings);
            ControlServer control = new ControlServer(server, files, monitor, url);
            Api api = new Api(context, settings, monitor, routeFileProblems, instance);
            server.createContext("/", new Pages(guard, api, new Probes(context, monitor, routeFileProblems)));
            server.setExecutor(control.threads);
            server.start();
            try {
                files.publish(new ConsoleFiles.Address(url, instance));
            } catch (IOException e) {
                try (control) {
                    throw e;
                }
            }
            LoggerFactory.getLogger(ControlServer.class).info("Console at {}", url);
            return control;
        } catch (IOException e) {
            throw new UserError(
                    "cannot write to the data folder " + settings.path(Key.DATA_DIR)
                            + ". Check its permissions, or set " + Key.DATA_DIR.property() + ".",
                    e);
        }
    }

    private static HttpServer bind(Settings settings) {
        // The JDK's server takes its limits only from system properties, and has none by default.
        System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", "256");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        String host = settings.text(Key.HTTP_HOST);
        int port = settings.number(Key.HTTP_PORT);
        try {
            return HttpServer.create(new InetSocketAddress(InetAddress.getByName(host), port), 0);
        } catch (IOException e) {
            throw new UserError(
                    "the console cannot listen on %s:%d: %s. Set %s to a free port, and check %s."
                            .formatted(
                                    host,
                                    port,
                                    UserError.reason(e),
                                    Key.HTTP_PORT.property(),
                                    Key.HTTP_HOST.property()),
                    e);
        }
    }

    private static String urlOf(InetSocketAddress bound) {
        String host = bound.getAddress().isAnyLocalAddress()
                ? "127.0.0.1"
                : bound.getAddress().getHostAddress();
        return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + bound.getPort();
    }

    /** Returns the console's address, for a browser on this machine. */
    public String url() {
        return url;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        monitor.close();
        try {
            files.withdraw();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
