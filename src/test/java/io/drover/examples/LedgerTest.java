package io.drover.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.DroverExtension;
import io.drover.testing.QueuedMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest {
    private static final int ACCOUNTS = 10;

    @RegisterExtension
    final DroverExtension drover = new DroverExtension();

    private static String payment(String account, String type, Object amount) {
        return "{\"account\":\"" + account + "\",\"type\":\"" + type + "\",\"amount\":" + amount + "}";
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eachAccountsBalanceFollowsQueueOrderInYamlAndInJava(boolean yaml) {
        if (yaml) {
            drover.routes("file:routes/ledger.camel.yaml");
        } else {
            drover.routes(new LedgerRoutes());
        }
        Random random = new Random(5);
        int[] balances = new int[ACCOUNTS];
        List<String> payments =
                new ArrayList<>(List.of(payment("0", "refund", 1), payment("0", "deposit", "0.001"), "{}"));
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            int account = random.nextInt(ACCOUNTS);
            int amount = 1 + random.nextInt(100);
            String type = random.nextBoolean() ? "deposit" : "withdrawal";
            boolean declined = type.equals("withdrawal") && amount > balances[account];
            if (!declined) {
                balances[account] += type.equals("deposit") ? amount : -amount;
            }
            String payment = payment(String.valueOf(account), type, amount + ".00");
            payments.add(payment);
            expected.add(
                    payment.replace("}", ",\"declined\":" + declined + ",\"balance\":" + balances[account] + ".00}"));
        }

        drover.send("payments", payments.toArray(String[]::new));

        List<String> posted = drover.bodies("payments.posted");
        for (int account = 0; account < ACCOUNTS; account++) {
            String start = "{\"account\":\"" + account + "\"";
            assertThat(posted.stream().filter(entry -> entry.startsWith(start)))
                    .containsExactlyElementsOf(expected.stream()
                            .filter(entry -> entry.startsWith(start))
                            .toList());
        }
        assertThat(drover.deadLetters("payments"))
                .map(QueuedMessage::error)
                .hasSize(3)
                .anyMatch(error -> error.contains("type is refund, but must be deposit or withdrawal"))
                .anyMatch(error -> error.contains("at most 2 decimals"));
    }

    @Test
    void aPaymentThatRunsAgainIsPostedOnce() {
        Ledger ledger = new Ledger();
        Payment five = new ParsePayment().parse(payment("a", "deposit", 5));
        String first = ledger.deposit(five, "ID:1");
        ledger.deposit(five, "ID:2");

        assertThat(ledger.deposit(five, "ID:1")).isEqualTo(first);
        assertThat(ledger.deposit(five, "ID:3")).endsWith("\"balance\":15.00}");
    }
}
