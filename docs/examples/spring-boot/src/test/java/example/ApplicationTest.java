package example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.DroverRoute;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.jms.ConnectionFactory;
import java.util.List;
import org.apache.activemq.broker.BrokerService;
import org.apache.camel.CamelContext;
import org.apache.camel.component.jms.JmsComponent;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(properties = {"spring.jms.template.receive-timeout=30s", "camel.main.run-controller=false"})
class ApplicationTest {
    @Autowired
    CamelContext camel;

    @Autowired
    ConnectionFactory factory;

    @Autowired
    JmsTemplate jms;

    @Autowired
    JdbcTemplate sql;

    @Autowired
    MeterRegistry meters;

    @DynamicPropertySource
    static void startBroker(DynamicPropertyRegistry properties) throws Exception {
        BrokerService broker = new BrokerService();
        broker.setPersistent(false);
        broker.setUseJmx(false);
        broker.setUseShutdownHook(false); // It ends with the JVM, after Boot has stopped the routes.
        var connector = broker.addConnector("tcp://127.0.0.1:0");
        broker.start();
        int port = connector.getConnectUri().getPort();
        properties.add("spring.activemq.broker-url", () -> "tcp://127.0.0.1:" + port);
    }

    @Test
    void aGoodOrderIsStoredAndShippedAndABadOneLeavesNoRowAndNoOutput() throws Exception {
        jms.convertAndSend("orders", "coffee");
        assertThat(jms.receive("DLQ.orders").getIntProperty("DroverAttempt")).isEqualTo(2);

        jms.convertAndSend("orders", "tea", message -> {
            message.setStringProperty("customer", "c-1");
            return message;
        });
        assertThat(jms.receiveAndConvert("orders.shipped")).isEqualTo("tea for c-1");

        assertThat(sql.queryForList("SELECT item FROM orders", String.class)).containsExactly("tea");
        assertThat(DroverRoute.find(camel, "shipping")
                        .orElseThrow()
                        .status()
                        .totals()
                        .deadLetters())
                .isZero();
        for (String route : List.of("orders", "shipping")) {
            await().untilAsserted(() -> assertThat(completed(route)).isEqualTo(1));
        }
    }

    @Test
    void bootsFactoryAndPropertiesAreTheOnesInUse() {
        assertThat(camel.getComponent("jms", JmsComponent.class).getConnectionFactory())
                .isSameAs(factory);
        assertThat(DroverRoute.find(camel, "shipping").orElseThrow().status().maxConsumers())
                .isEqualTo(6);
    }

    private double completed(String route) {
        return meters.get("drover.completed")
                .tag("route", route)
                .functionCounter()
                .count();
    }
}
