package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.drover.testing.DroverExtension;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ShopRoutesTest extends CamelTestSupport {
    @RegisterExtension
    final DroverExtension drover = new DroverExtension().routes(new ShopRoutes());

    @Override
    protected CamelContext createCamelContext() {
        return drover.context();
    }

    @Test
    void onlyAnOrderWithACustomerIsShipped() throws Exception {
        AdviceWith.adviceWith(context, "shipping", route -> route.weaveAddLast().to("mock:shipped"));
        getMockEndpoint("mock:shipped").expectedBodiesReceived("accepted tea for c-1");

        drover.send("orders", "tea", Map.of("customer", "c-1"));
        drover.send("orders", "coffee");

        assertEquals("coffee", drover.deadLetters("orders").get(0).text());
        getMockEndpoint("mock:shipped").assertIsSatisfied();
    }
}
