package io.drover.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.DroverExtension;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OrderFlowTest {
    @RegisterExtension
    final DroverExtension drover =
            new DroverExtension().routes("file:routes/orders.camel.yaml").routes(new ShipmentRoutes());

    private static String order(String currency, String quantity, String unitPrice) {
        return "{\"id\":\"A\",\"currency\":\"" + currency + "\",\"lines\":[{\"sku\":\"tea\",\"quantity\":" + quantity
                + ",\"unitPrice\":" + unitPrice + "}]}";
    }

    @Test
    void ordersArePricedInExactDecimals() {
        drover.send("orders", order("EUR", "3", "0.10"), order("eur", "10", "\"1.005\""), order("JPY", "1", "999"));

        assertThat(drover.bodies("orders.priced"))
                .containsExactlyInAnyOrder(
                        "{\"id\":\"A\",\"currency\":\"EUR\",\"net\":0.30,\"tax\":0.06,\"total\":0.36}",
                        "{\"id\":\"A\",\"currency\":\"EUR\",\"net\":9.55,\"tax\":1.91,\"total\":11.46}",
                        "{\"id\":\"A\",\"currency\":\"JPY\",\"net\":999,\"tax\":200,\"total\":1199}");
    }

    @Test
    void aBadOrderIsDeadLetteredAtOnceWithItsCause() {
        Map<String, String> causes = Map.of(
                "{\"id\":",
                "not valid JSON",
                "[]",
                "not a JSON object",
                "{\"id\":\"A\",\"currency\":\"EUR\"}",
                "no lines",
                order("euro", "1", "1"),
                "currency is \"euro\"",
                order("XAU", "1", "1"),
                "not money",
                order("EUR", "0", "1"),
                "quantity is 0",
                order("EUR", "1.5", "1"),
                "quantity is 1.5",
                order("EUR", "1", "-1"),
                "unitPrice is -1",
                order("EUR", "1", "\"1,50\""),
                "unitPrice is \"1,50\"",
                order("EUR", "1", "1e999999999"),
                "at most 12 digits");
        drover.send("orders", causes.keySet().toArray(String[]::new));

        assertThat(drover.bodies("orders.priced")).isEmpty();
        assertThat(drover.deadLetters("orders")).hasSize(causes.size()).allSatisfy(letter -> {
            assertThat(letter.error()).contains(causes.get(letter.text()));
            assertThat(letter.attempts()).isOne();
        });
    }

    @Test
    void shipmentsAreQuotedByWeight() {
        drover.send(
                "shipments",
                "{\"id\":\"a\",\"grams\":500}",
                "{\"id\":\"b\",\"grams\":1001}",
                "{\"id\":\"c\",\"grams\":30001}");

        assertThat(drover.bodies("shipments.quoted"))
                .containsExactlyInAnyOrder(
                        "{\"id\":\"a\",\"service\":\"letter\",\"price\":1.80}",
                        "{\"id\":\"b\",\"service\":\"parcel\",\"price\":4.80}");
        assertThat(drover.deadLetters("shipments").get(0).error()).contains("grams is 30001");
    }
}
