package io.drover.app.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.support.TestBroker;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.Principal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.SslContext;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.plugin.StatisticsBrokerPlugin;
import org.apache.activemq.security.AuthorizationEntry;
import org.apache.activemq.security.AuthorizationPlugin;
import org.apache.activemq.security.DefaultAuthorizationMap;
import org.apache.activemq.security.SimpleAuthenticationPlugin;

/** A broker that demands TLS with a client certificate and a password, and grants only the rights in a Markdown table. */
final class SecuredBroker {
    static final String SECRET = "s3cret-for-tests";
    private static final Pattern RIGHTS = Pattern.compile("(?m)^\\| `(\\S+)` \\| ((?:read|write)[a-z, ]*) \\|");
    private static final Principal GROUP = () -> "drover";

    private final TestBroker broker;
    private final byte[] certificate;
    private final int port;

    /** Writes the client's key store to config/drover.p12. Both ends use the one certificate. */
    SecuredBroker(Path home, String rightsTable) throws Exception {
        keytool(
                home,
                "-genkeypair -alias a -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -keystore config/drover.p12 -storepass "
                        + SECRET);
        KeyStore store = KeyStore.getInstance(home.resolve("config/drover.p12").toFile(), SECRET.toCharArray());
        certificate = store.getCertificate("a").getEncoded();
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, SECRET.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);

        SimpleAuthenticationPlugin users = new SimpleAuthenticationPlugin();
        users.setUserPasswords(Map.of("drover", SECRET));
        users.setUserGroups(Map.of("drover", Set.of(GROUP)));
        broker = new TestBroker(service -> {
            service.setSslContext(new SslContext(keys.getKeyManagers(), trust.getTrustManagers(), null));
            service.setPlugins(new BrokerPlugin[] {new StatisticsBrokerPlugin(), users, rights(rightsTable)});
        });
        var connector = broker.service().addConnector("ssl://127.0.0.1:0?needClientAuth=true");
        broker.service().startTransportConnector(connector);
        port = connector.getConnectUri().getPort();
    }

    private static BrokerPlugin rights(String table) {
        DefaultAuthorizationMap map = new DefaultAuthorizationMap();
        RIGHTS.matcher(table).results().forEach(row -> {
            AuthorizationEntry entry = new AuthorizationEntry();
            entry.setReadACLs(row.group(2).contains("read") ? Set.of(GROUP) : Set.of());
            entry.setWriteACLs(row.group(2).contains("write") ? Set.of(GROUP) : Set.of());
            entry.setAdminACLs(row.group(2).contains("admin") ? Set.of(GROUP) : Set.of());
            map.put(new ActiveMQQueue(row.group(1)), entry);
        });
        return new AuthorizationPlugin(map);
    }

    static void keytool(Path folder, String arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(List.of(arguments.split(" ")));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().put("DROVER_BROKER_TRUST_STORE_PASSWORD", SECRET);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    TestBroker broker() {
        return broker;
    }

    byte[] certificate() {
        return certificate.clone();
    }

    int port() {
        return port;
    }
}
