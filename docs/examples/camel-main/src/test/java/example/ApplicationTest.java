package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.drover.DroverRoute;
import org.apache.activemq.broker.BrokerService;
import org.apache.camel.CamelContext;
import org.apache.camel.main.Main;
import org.junit.jupiter.api.Test;

class ApplicationTest {
    @Test
    void anOrderPassesBothRoutesWithTheDefaultsFromTheProperties() throws Exception {
        BrokerService broker = new BrokerService();
        broker.setPersistent(false);
        broker.setUseJmx(false);
        var connector = broker.addConnector("tcp://127.0.0.1:0");
        broker.start();

        Main main = new Main();
        String url = "tcp://127.0.0.1:" + connector.getConnectUri().getPort();
        main.addOverrideProperty("camel.component.activemq.brokerURL", url);
        main.start();
        try {
            CamelContext shop = main.getCamelContext();
            shop.createProducerTemplate().sendBodyAndHeader("activemq:queue:orders", "tea", "customer", "c-1");

            Object shipped = shop.createConsumerTemplate().receiveBody("activemq:queue:orders.shipped", 30_000);
            assertEquals("accepted tea for c-1", shipped);
            assertEquals(
                    6, DroverRoute.find(shop, "shipping").orElseThrow().status().maxConsumers());
        } finally {
            main.stop();
            broker.stop();
        }
    }
}
