package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.drover.testing.DroverExtension;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ShopRoutesTest {
    @RegisterExtension
    final DroverExtension drover = new DroverExtension().routes("classpath:camel/shop.camel.yaml");

    @Test
    void onlyAnOrderWithACustomerIsShipped() {
        drover.send("orders", "tea", Map.of("customer", "c-1"));
        drover.send("orders", "coffee");

        assertEquals(List.of("accepted tea for c-1"), drover.bodies("orders.shipped"));
        assertEquals("coffee", drover.deadLetters("orders").get(0).text());
    }
}
