package io.drover.app;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQSslConnectionFactory;

/** Connects to the configured broker, or else to the embedded one that is running in this home. */
public final class Brokers {
    private static final int CONNECT_SECONDS = 10;
    private static final int LOGIN_ATTEMPTS = 4;

    private Brokers() {}

    /**
     * Returns a started connection. It never poisons a redelivered message, so a command may roll back freely.
     *
     * @throws UserError if there is no broker, it doesn't answer in time, or it refuses the credentials
     */
    public static Connection connect(Settings settings) {
        Optional<String> configured = settings.optional(Key.BROKER_URL);
        if (configured.isPresent()) {
            return open(factory(settings), configured.get());
        }
        BrokerAddress address = embedded(settings);
        try {
            ActiveMQConnection connection = open(factory(settings, address.url()), address.url());
            // This is the broker's id. Unlike getBrokerInfo, it waits for the broker to send it.
            if (connection.getResourceManagerId().equals(address.id())) {
                return connection;
            }
            connection.close();
        } catch (UserError | JMSException e) {
            if (UserError.causedBy(e, JMSSecurityException.class)) {
                throw explain(address.url(), e);
            }
        }
        throw notRunning(settings);
    }

    /** Returns a factory with the configured credentials and TLS stores, without connecting. */
    public static ActiveMQConnectionFactory factory(Settings settings) {
        return factory(
                settings,
                settings.optional(Key.BROKER_URL)
                        .orElseGet(() -> embedded(settings).url()));
    }

    /** Returns a factory for this URL with the configured credentials and TLS stores, without connecting. */
    public static ActiveMQConnectionFactory factory(Settings settings, String url) {
        return configure(new TlsFactory(), settings, url);
    }

    /** Gives a factory this URL and the configured credentials and TLS stores, and returns it. */
    public static ActiveMQConnectionFactory configure(
            ActiveMQSslConnectionFactory factory, Settings settings, String url) {
        factory.setWatchTopicAdvisories(false);
        try {
            if (!url.matches("(?i)(tcp|ssl|nio|nio\\+ssl)://.+|failover:.+")) {
                throw new URISyntaxException(url, "it must start with tcp://, ssl:// or failover:");
            }
            factory.setBrokerURL(new URI(url).toString());
        } catch (URISyntaxException e) {
            throw new UserError("the broker URL \"" + redact(url) + "\" is wrong: " + e.getReason(), e);
        } catch (IllegalArgumentException e) {
            throw new UserError("the broker URL \"" + redact(url) + "\" has an unknown jms.* option.", e);
        }
        settings.optional(Key.BROKER_USER).ifPresent(factory::setUserName);
        settings.optional(Key.BROKER_PASSWORD).ifPresent(factory::setPassword);
        configureTls(settings, factory);
        return factory;
    }

    /** Returns a URL without its options and user part, either of which can hold a password. */
    public static String redact(String url) {
        return url.replaceAll("\\?[^,)]*(?=[,)].*://|\\)|$)", "")
                .replaceAll("\\?.*", "")
                .replaceAll("//[^/]*@", "//");
    }

    /** Says in one line why a connection to this URL failed. */
    public static UserError explain(String url, Exception failure) {
        String broker = "the broker at " + redact(url);
        if (UserError.causedBy(failure, JMSSecurityException.class)
                || UserError.causedBy(failure, SecurityException.class)) {
            return new UserError(
                    broker + " refused the user name or password. Check " + Key.BROKER_USER.property() + " and "
                            + Key.BROKER_PASSWORD.property() + ".",
                    failure);
        }
        String reason = UserError.causedBy(failure, UnknownHostException.class)
                ? "unknown host"
                : UserError.reason(failure).replace(url, redact(url));
        String fix = brokeOffTls(url, failure)
                ? "Check that it is running, the host name, " + Key.BROKER_TRUST_STORE.property() + " and "
                        + Key.BROKER_KEY_STORE.property() + "."
                : "Check that it is running, and " + Key.BROKER_URL.property() + ".";
        return new UserError("cannot reach " + broker + ": " + reason.replaceFirst("\\.$", "") + ". " + fix, failure);
    }

    /** A broker that refuses the client's certificate may just close the socket. */
    private static boolean brokeOffTls(String url, Exception failure) {
        return url.toLowerCase(Locale.ROOT).contains("ssl://") && !unreachable(failure);
    }

    private static boolean unreachable(Exception failure) {
        return Stream.of(
                        UnknownHostException.class,
                        NoRouteToHostException.class,
                        ConnectException.class,
                        InterruptedIOException.class)
                .anyMatch(cause -> UserError.causedBy(failure, cause));
    }

    private static BrokerAddress embedded(Settings settings) {
        return BrokerAddress.read(settings.path(Key.DATA_DIR)).orElseThrow(() -> notRunning(settings));
    }

    private static UserError notRunning(Settings settings) {
        return new UserError("no broker is running in " + settings.path(Key.DATA_DIR)
                + ". Start \"drover run\" or \"drover broker\", or set " + Key.BROKER_URL.property() + ".");
    }

    /** Connects on another thread, because a {@code failover:} URL waits for ever and can't be interrupted. */
    private static ActiveMQConnection open(ActiveMQConnectionFactory factory, String url) {
        factory.getRedeliveryPolicy().setMaximumRedeliveries(-1);
        factory.getRedeliveryPolicy().setInitialRedeliveryDelay(0);
        factory.getRedeliveryPolicy().setRedeliveryDelay(0);
        factory.setCheckForDuplicates(false);
        FutureTask<ActiveMQConnection> attempt = new FutureTask<>(() -> logIn(factory));
        Thread thread = new Thread(attempt, "drover-connect");
        thread.setDaemon(true);
        thread.start();
        try {
            return attempt.get(CONNECT_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw explain(url, e);
        } catch (TimeoutException e) {
            thread.interrupt();
            throw explain(url, new TimeoutException("no answer in " + CONNECT_SECONDS + " seconds"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw explain(url, e);
        }
    }

    /** A broker that refuses a login very early hangs up without saying why, so it is asked again. */
    private static ActiveMQConnection logIn(ActiveMQConnectionFactory factory) throws JMSException {
        for (int attempt = 1; ; attempt++) {
            ActiveMQConnection connection = (ActiveMQConnection) factory.createConnection();
            try {
                return started(connection);
            } catch (JMSException e) {
                if (attempt == LOGIN_ATTEMPTS || e instanceof JMSSecurityException || unreachable(e)) {
                    throw e;
                }
            }
        }
    }

    private static ActiveMQConnection started(ActiveMQConnection connection) throws JMSException {
        try {
            connection.start();
            return connection;
        } catch (JMSException e) {
            try (connection) {
                throw e;
            }
        }
    }

    /** Loads the stores now, so that a wrong path or password shows at once and not at each reconnection. */
    private static void configureTls(Settings settings, ActiveMQSslConnectionFactory factory) {
        try {
            KeyManager[] keys = null;
            TrustManager[] trust = null;
            if (settings.optional(Key.BROKER_KEY_STORE).isPresent()) {
                KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
                managers.init(
                        store(settings, Key.BROKER_KEY_STORE, Key.BROKER_KEY_STORE_PASSWORD),
                        settings.text(Key.BROKER_KEY_STORE_PASSWORD).toCharArray());
                keys = managers.getKeyManagers();
            }
            if (settings.optional(Key.BROKER_TRUST_STORE).isPresent()) {
                TrustManagerFactory managers =
                        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
                managers.init(store(settings, Key.BROKER_TRUST_STORE, Key.BROKER_TRUST_STORE_PASSWORD));
                trust = managers.getTrustManagers();
            }
            factory.setKeyAndTrustManagers(keys, trust, null);
        } catch (GeneralSecurityException e) {
            throw new UserError("cannot use the TLS stores: " + UserError.reason(e), e);
        }
    }

    private static KeyStore store(Settings settings, Key file, Key password) throws GeneralSecurityException {
        Path path = settings.path(file);
        KeyStore store = KeyStore.getInstance("PKCS12");
        try (InputStream in = Files.newInputStream(path)) {
            store.load(in, settings.optional(password).map(String::toCharArray).orElse(null));
        } catch (IOException e) {
            throw new UserError(
                    TextFiles.unreadable(file.property() + " " + path, e).getMessage()
                            + " It must be a PKCS12 or JKS file that " + password.property() + " opens.",
                    e);
        }
        if (store.size() == 0) {
            throw new UserError(
                    file.property() + " " + path + " shows no certificate. Check " + password.property() + ".");
        }
        return store;
    }
}
