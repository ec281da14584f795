package io.drover.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("external")
class PaymentsOnPostgresTest extends PaymentsRecipe {
    @Override
    String url() {
        return Objects.requireNonNull(System.getProperty("postgres.url"), "postgres.url; run .ci/postgres");
    }

    @Test
    void twentyThousandPaymentsGiveExactBalancesThroughTenKills() throws Exception {
        assertExactBalancesThroughKills(20_000, 10);
    }

    @Test
    void aCommitThatTheDatabaseRefusesSendsNoReceipt() {
        sql.execute("ALTER TABLE postings ADD FOREIGN KEY (message_id) REFERENCES accounts INITIALLY DEFERRED");
        drover.send(IN, payment("A-1", "1250"));

        assertThat(drover.deadLetters(IN))
                .singleElement()
                .satisfies(dead -> assertThat(dead.error()).contains("commit"));
        assertNothingPosted();
    }
}
