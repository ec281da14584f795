package io.drover.guarantees;

import jakarta.jms.ConnectionFactory;
import java.nio.file.Path;
import org.apache.activemq.ActiveMQConnectionFactory;

/** The brokers that the suite runs on. Using one loads no class of the other. */
enum Vendor {
    CLASSIC("activemq") {
        @Override
        LocalBroker startBroker(Path store) throws Exception {
            return new ClassicBroker(store);
        }

        @Override
        ConnectionFactory factory(String url) {
            return new ActiveMQConnectionFactory(url);
        }
    },
    ARTEMIS("jms") {
        @Override
        LocalBroker startBroker(Path store) throws Exception {
            return new ArtemisBroker(store);
        }

        @Override
        ConnectionFactory factory(String url) {
            return new org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory(url);
        }
    };

    final String scheme;

    Vendor(String scheme) {
        this.scheme = scheme;
    }

    /** Starts a persistent broker with the vendor's defaults, waiting for as long as another has the store locked. */
    abstract LocalBroker startBroker(Path store) throws Exception;

    abstract ConnectionFactory factory(String url);
}
