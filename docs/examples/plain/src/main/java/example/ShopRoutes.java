package example;

import org.apache.camel.builder.RouteBuilder;

public class ShopRoutes extends RouteBuilder {
    @Override
    public void configure() {
        from("competing:jms:queue:orders?concurrentConsumers=8")
                .routeId("orders")
                .validate(header("customer").isNotNull())
                .setBody(simple("accepted ${body}"))
                .to("jms:queue:orders.accepted");

        from("dispatcher:jms:queue:orders.accepted?performers=8&key=${header.customer}")
                .routeId("shipping")
                .setBody(simple("${body} for ${header.customer}"))
                .to("jms:queue:orders.shipped");
    }
}
