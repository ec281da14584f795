package io.drover.recipes;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.support.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.io.FileSystemResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.util.FileSystemUtils;

/** Follows docs/recipes.md in a copy of the distribution. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It uses the shell launcher")
class RecipesInTheDistributionIT {
    @TempDir
    Path home;

    @Test
    void bothRecipesRunBesideTheShippedRoutesWithOnlyADriverAdded() throws Exception {
        FileSystemUtils.copyRecursively(Path.of("target/drover"), home);
        Path driver = Path.of(org.h2.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Files.copy(driver, home.resolve("lib/ext/h2.jar"));
        install("payments");
        install("webhook");

        var database = new DriverManagerDataSource("jdbc:h2:" + home.resolve("payments"), "payments", "test");
        new ResourceDatabasePopulator(new FileSystemResource(home.resolve("docs/examples/payments/schema.sql")))
                .execute(database);
        JdbcTemplate sql = new JdbcTemplate(database);
        sql.update("INSERT INTO accounts VALUES ('A-1', 0)");

        try (TestBroker broker = new TestBroker();
                HookServer service = new HookServer()) {
            edit("jdbc:postgresql://localhost:5432/payments", database.getUrl());
            edit("http://localhost:8080/events", service.url());
            String payment = PaymentsRecipe.payment("A-1", "1250");
            broker.send(PaymentsRecipe.IN, payment, payment);
            broker.send("webhooks", "{}");

            Process drover = run(broker);
            try {
                await().atMost(2, MINUTES)
                        .until(() -> !drover.isAlive()
                                || (broker.depth(PaymentsRecipe.OUT) == 2 && broker.depth("webhooks") == 0));
                assertThat(drover.isAlive())
                        .as(Files.readString(home.resolve("log")))
                        .isTrue();
                drover.destroy();
                assertThat(drover.waitFor(1, MINUTES)).isTrue();
            } finally {
                drover.destroyForcibly();
            }
            assertThat(service.requests("{}")).hasSize(1);
        }
        assertThat(sql.queryForObject("SELECT balance FROM accounts", Long.class))
                .isEqualTo(2500);
        assertThat(Files.readAllLines(home.resolve("log"))).noneMatch(line -> line.matches(".*(WARN|ERROR).*"));
    }

    private void install(String recipe) throws IOException {
        Path folder = home.resolve("docs/examples").resolve(recipe);
        String routes = recipe + ".camel.yaml";
        Files.copy(folder.resolve(routes), home.resolve("routes").resolve(routes));
        Files.writeString(settings(), "\n" + Files.readString(folder.resolve("application.properties")), APPEND);
    }

    private void edit(String from, String to) throws IOException {
        String text = Files.readString(settings());
        assertThat(text).contains(from);
        Files.writeString(settings(), text.replace(from, to));
    }

    private Path settings() {
        return home.resolve("config/application.properties");
    }

    private Process run(TestBroker broker) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        List.of("sh", home.resolve("bin/drover").toString(), "run"))
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("DROVER_OPTS", "-XX:TieredStopAtLevel=1");
        builder.environment().put("DROVER_BROKER_URL", broker.url());
        builder.environment().put("DROVER_HTTP_PORT", "0");
        builder.environment().put("PAYMENTS_DB_PASSWORD", "test");
        return builder.start();
    }
}
