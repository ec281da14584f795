package example;

import org.apache.camel.builder.RouteBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

@Component
class ShopRoutes extends RouteBuilder {
    private final JdbcTemplate sql;

    ShopRoutes(JdbcTemplate sql) {
        this.sql = sql;
    }

    @Override
    public void configure() {
        from("competing:jms:queue:orders?concurrentConsumers=8")
                .routeId("orders")
                .transacted() // Boot's JDBC transaction manager
                .process(order -> sql.update(
                        "INSERT INTO orders VALUES (?)", order.getMessage().getBody(String.class)))
                .to("jms:queue:orders.accepted")
                .validate(header("customer").isNotNull());

        from("dispatcher:jms:queue:orders.accepted?key=${header.customer}")
                .routeId("shipping")
                .setBody(simple("${body} for ${header.customer}"))
                .to("jms:queue:orders.shipped");
    }
}
