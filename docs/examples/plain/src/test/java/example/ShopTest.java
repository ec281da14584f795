package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.security.SimpleAuthenticationPlugin;
import org.apache.camel.CamelContext;
import org.junit.jupiter.api.Test;

class ShopTest {
    @Test
    void anOrderPassesBothRoutesOnABrokerThatWantsAPassword() throws Exception {
        BrokerService broker = new BrokerService();
        broker.setPersistent(false);
        broker.setUseJmx(false);
        SimpleAuthenticationPlugin users = new SimpleAuthenticationPlugin();
        users.setUserPasswords(Map.of("shop", "secret"));
        users.setUserGroups(Map.of());
        broker.setPlugins(new BrokerPlugin[] {users});
        var connector = broker.addConnector("tcp://127.0.0.1:0");
        broker.start();

        String url = "tcp://127.0.0.1:" + connector.getConnectUri().getPort();
        try (CamelContext shop = Shop.start(url, "shop", "secret")) {
            shop.createProducerTemplate().sendBodyAndHeader("jms:queue:orders", "tea", "customer", "c-1");

            Object shipped = shop.createConsumerTemplate().receiveBody("jms:queue:orders.shipped", 30_000);
            assertEquals("accepted tea for c-1", shipped);
        } finally {
            broker.stop();
        }
    }
}
