package io.drover.recipes;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.DroverHeaders;
import io.drover.support.ChildJvm;
import io.drover.support.FaultProxy;
import io.drover.testing.DroverExtension;
import io.drover.testing.QueuedMessage;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.main.Main;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.core.io.FileSystemResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What the payments recipe must do on any database. */
abstract class PaymentsRecipe {
    static final String IN = "payments.incoming";
    static final String OUT = "payments.receipts";
    private static final String FOLDER = "docs/examples/payments/";
    private static final String ROUTES = "file:" + FOLDER + "payments.camel.yaml";
    private static final String PROPERTIES = "file:" + FOLDER + "application.properties";
    private static final String USER = "payments";
    private static final String PASSWORD = "test";
    private static final int ACCOUNTS = 50;

    @RegisterExtension
    final DroverExtension drover = new DroverExtension().routes(ROUTES).properties(PROPERTIES);

    JdbcTemplate sql;
    private final AtomicInteger databaseCommits = new AtomicInteger();
    private SingleConnectionDataSource database;

    /** Returns the URL of a database that other processes can reach too. */
    abstract String url();

    @BeforeEach
    void createTables() {
        database = new SingleConnectionDataSource(url(), USER, PASSWORD, true);
        sql = new JdbcTemplate(database);
        sql.execute("DROP TABLE IF EXISTS accounts, postings, camel_messageprocessed");
        new ResourceDatabasePopulator(new FileSystemResource(FOLDER + "schema.sql")).execute(database);
        for (int account = 0; account < ACCOUNTS; account++) {
            sql.update("INSERT INTO accounts VALUES (?, 0)", "A-" + account);
        }
        drover.property("payments.db.url", url()).property("payments.db.password", PASSWORD);
    }

    @AfterEach
    void disconnect() {
        database.destroy();
    }

    @Test
    void aPaymentThatComesAgainAfterTheDatabaseCommittedAddsNoRowAndStillGetsItsReceipt() throws Exception {
        try (FaultProxy proxy = FaultProxy.to(drover.brokerUrl())) {
            JmsComponent jms = drover.context().getComponent("activemq", JmsComponent.class);
            ((ActiveMQConnectionFactory) jms.getConnectionFactory()).setBrokerURL(proxy.url());
            afterTheFirstDatabaseCommit(proxy::cut);
            drover.send(IN, payment("A-1", "1250"));

            assertPostedOnce();
            assertThat(databaseCommits).hasValue(2);
            drover.context().stop();
        }
    }

    @Test
    void anAttemptThatFailsAfterTheDatabaseCommittedKeepsItsId() throws Exception {
        afterTheFirstDatabaseCommit(() -> {
            throw new IllegalStateException("The answer to the commit was lost");
        });
        drover.send(IN, payment("A-1", "1250"));

        assertPostedOnce();
        assertThat(databaseCommits).hasValue(2);
    }

    @Test
    void aRolledBackPaymentLeavesNoIdSoItsReplayIsPosted() {
        sql.execute("ALTER TABLE postings ADD CONSTRAINT closed CHECK (cents < 0)");
        drover.send(IN, payment("A-1", "1250"));

        QueuedMessage dead = drover.deadLetters(IN).get(0);
        assertThat(dead.attempts()).isEqualTo(4);
        assertNothingPosted();

        sql.execute("ALTER TABLE postings DROP CONSTRAINT closed");
        Object id = dead.headers().get(DroverHeaders.MESSAGE_ID);
        drover.send(IN, dead.text(), Map.of(DroverHeaders.MESSAGE_ID, id));
        assertPostedOnce();
        assertThat(sql.queryForObject("SELECT message_id FROM postings", String.class))
                .isEqualTo(id);
    }

    @Test
    void whatIsNotAPaymentToAKnownAccountIsDeadLetteredAtOnceAndChangesNothing() {
        String[] bad = {
            "not json",
            "",
            "null",
            "[1]",
            payment("A-1", "1") + payment("A-2", "2"),
            "{\"cents\":5}",
            "{\"account\":\"A-1\"}",
            payment("A-1", "12.5"),
            payment("A-1", "1e30"),
            payment("A-1", "99999999999999999999"),
            payment("nobody", "5"),
            payment("A-1' OR '1'='1", "5"),
            payment("${header.x} {{payments.db.password}}", "5")
        };
        drover.send(IN, bad);

        assertThat(drover.deadLetters(IN))
                .allSatisfy(dead -> {
                    assertThat(dead.attempts()).as(dead.text()).isEqualTo(1);
                    assertThat(dead.error()).containsAnyOf("whole cents", "No account");
                })
                .extracting(QueuedMessage::text)
                .containsExactlyInAnyOrder(bad);
        assertNothingPosted();
    }

    /** Kills camel-main workers that have only the recipe's two files, then lets the test's own route finish. */
    void assertExactBalancesThroughKills(int payments, int kills) throws Exception {
        Map<String, Long> expected = new HashMap<>();
        String[] bodies = new String[payments];
        Random random = new Random(1);
        for (int i = 0; i < payments; i++) {
            String account = "A-" + random.nextInt(ACCOUNTS);
            long cents = random.nextInt(2_000_000) - 500_000L;
            expected.merge(account, cents, Long::sum);
            bodies[i] = payment(account, Long.toString(cents));
        }
        drover.timeout(Duration.ofMinutes(3)).context().setAutoStartup(false);
        drover.send(IN, bodies);

        int caughtBetweenCommits = 0;
        for (int kill = 1; kill <= kills; kill++) {
            int target = Math.max(count("postings") + 1, payments * kill / (kills + 1));
            try (ChildJvm worker = ChildJvm.start(Worker.class, drover.brokerUrl(), url())) {
                await().pollInterval(20, MILLISECONDS)
                        .atMost(2, MINUTES)
                        .until(() -> count("postings") >= target || !worker.isAlive());
                assertThat(worker.isAlive()).as(worker.output()).isTrue();
            }
            assertThat(count("postings")).as("killed with work left").isLessThan(payments);
            caughtBetweenCommits += count("postings") - drover.outputs(OUT).size();
        }
        drover.context().getRouteController().startRoute("post-payments");

        assertThat(drover.deadLetters(IN)).isEmpty();
        assertThat(balances()).isEqualTo(expected);
        assertThat(count("postings")).isEqualTo(payments);
        assertThat(count("camel_messageprocessed")).isEqualTo(payments);
        assertThat(drover.bodies(OUT).stream().sorted().toList()).isEqualTo(receipts());
        System.out.printf(
                "%d payments, %d kills, %d caught between the two commits%n", payments, kills, caughtBetweenCommits);
    }

    void assertNothingPosted() {
        assertThat(drover.outputs(OUT)).isEmpty();
        assertThat(balances().values()).containsOnly(0L);
        assertThat(count("postings")).isZero();
        assertThat(count("camel_messageprocessed")).isZero();
    }

    static String payment(String account, String cents) {
        return "{\"account\":\"" + account + "\",\"cents\":" + cents + "}";
    }

    private void assertPostedOnce() {
        assertThat(drover.bodies(OUT)).hasSize(1).isEqualTo(receipts());
        assertThat(balances()).containsEntry("A-1", 1250L);
    }

    /** The receipt of each stored posting, sorted. */
    private List<String> receipts() {
        return sql
                .query(
                        "SELECT message_id, account, cents, balance FROM postings",
                        (row, n) -> "{\"payment\":\"%s\",\"account\":\"%s\",\"cents\":%d,\"balance\":%d}"
                                .formatted(row.getString(1), row.getString(2), row.getLong(3), row.getLong(4)))
                .stream()
                .sorted()
                .toList();
    }

    private Map<String, Long> balances() {
        Map<String, Long> balances = new HashMap<>();
        sql.query("SELECT id, balance FROM accounts", row -> {
            balances.put(row.getString(1), row.getLong(2));
        });
        return balances;
    }

    private int count(String table) {
        return sql.queryForObject("SELECT COUNT(*) FROM " + table, Integer.class);
    }

    /** Runs the action once, from inside the database transaction, when that has just committed. */
    private void afterTheFirstDatabaseCommit(Runnable action) throws Exception {
        TransactionSynchronization once = new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                if (databaseCommits.incrementAndGet() == 1) {
                    action.run();
                }
            }
        };
        AdviceWith.adviceWith(
                drover.context(),
                "post-payments",
                route -> route.weaveByToUri("activemq:*")
                        .after()
                        .process(exchange -> TransactionSynchronizationManager.registerSynchronization(once)));
    }

    static final class Worker {
        public static void main(String[] args) throws Exception {
            Main main = new Main();
            main.configure().withRoutesIncludePattern(ROUTES);
            main.setPropertyPlaceholderLocations(PROPERTIES);
            main.addOverrideProperty("camel.component.activemq.brokerURL", args[0]);
            main.addOverrideProperty("payments.db.url", args[1]);
            main.addOverrideProperty("payments.db.password", PASSWORD);
            main.run();
        }
    }
}
