package example;

import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;

/** Nothing here mentions Drover: Camel finds the two components on the class path. */
public final class Shop {
    private Shop() {}

    /** Takes the broker's URL, a user and a password. */
    public static void main(String[] args) throws Exception {
        CamelContext context = start(args[0], args[1], args[2]);
        Runtime.getRuntime().addShutdownHook(new Thread(context::stop));
        Thread.currentThread().join();
    }

    static CamelContext start(String brokerUrl, String user, String password) throws Exception {
        JmsComponent jms = JmsComponent.jmsComponent(new ActiveMQConnectionFactory(brokerUrl));
        jms.setUsername(user);
        jms.setPassword(password);

        CamelContext context = new DefaultCamelContext();
        context.addComponent("jms", jms);
        context.addRoutes(new ShopRoutes());
        context.start();
        return context;
    }
}
