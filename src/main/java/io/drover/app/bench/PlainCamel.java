package io.drover.app.bench;

import io.drover.app.Brokers;
import io.drover.app.Settings;
import java.nio.file.Path;
import org.apache.camel.component.activemq.ActiveMQComponent;
import org.apache.camel.main.Main;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;

/** camel-main with the YAML in {@code routes/} and nothing else: no JMX, no HTTP server and no reloading. */
final class PlainCamel {
    private PlainCamel() {}

    public static void main(String[] arguments) throws Exception {
        JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();
        pool.setConnectionFactory(Brokers.factory(Settings.load(Path.of(""), null, System.getenv())));
        ActiveMQComponent component = new ActiveMQComponent();
        component.setConnectionFactory(pool);
        Main main = new Main();
        main.bind("activemq", component);
        main.configure().withJmxEnabled(false).withRoutesIncludePattern("file:routes/*.yaml");
        main.run();
    }
}
