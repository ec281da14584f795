package io.drover.app.run;

import io.drover.app.Brokers;
import io.drover.app.Key;
import io.drover.app.Settings;
import java.util.concurrent.Executor;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.camel.Endpoint;
import org.apache.camel.component.jms.ConsumerType;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.component.jms.JmsEndpoint;
import org.apache.camel.component.jms.SimpleJmsMessageListenerContainer;
import org.jspecify.annotations.Nullable;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;

/** The connections of the {@code activemq:} and {@code jms:} components, and what makes their stock consumers safe. */
final class PlainJms implements AutoCloseable {
    /** Stands for an embedded broker that has no port yet, or that a trial never connects to. */
    private static final String NO_BROKER = "tcp://127.0.0.1:0";

    private static final int PREFETCH = 10;
    private static final int CONNECTIONS = 4;

    private final JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();
    private final ActiveMQConnectionFactory factory;

    PlainJms(Settings settings) {
        String url = settings.optional(Key.BROKER_URL).orElse(NO_BROKER);
        factory = Brokers.factory(settings, url);
        if (!url.contains("jms.prefetchPolicy.")) {
            factory.getPrefetchPolicy().setQueuePrefetch(PREFETCH);
        }
        // A crash raises the count of all that was prefetched, and these checks would poison such messages unseen.
        factory.getRedeliveryPolicy().setPreDispatchCheck(false);
        factory.setCheckForDuplicates(false);
        pool.setConnectionFactory(factory);
        pool.setMaxConnections(CONNECTIONS);
        pool.setMaxSessionsPerConnection(-1);
    }

    /** Points the components at the embedded broker. Call it before any route is built. */
    void useBroker(String url) {
        factory.setBrokerURL(url);
    }

    /**
     * Spring finds the consumer's session by factory, so one factory makes sends atomic. A transaction manager on top of
     * cached consumers loses messages, so there is none.
     */
    JmsComponent configure(JmsComponent component) {
        component.setConnectionFactory(pool);
        component.setTransacted(true);
        component.setLazyCreateTransactionManager(false);
        component.setCacheLevelName("CACHE_CONSUMER");
        return component;
    }

    /**
     * Camel gives a {@code consumerType=Simple} consumer a thread pool. Its messages then share one session, where one's
     * commit acknowledges the others: a failure loses a message or repeats an output. This keeps each on the session's
     * own thread.
     */
    static Endpoint withoutHandOff(Endpoint endpoint) {
        if (endpoint instanceof JmsEndpoint jms && jms.getConfiguration().getConsumerType() == ConsumerType.Simple) {
            jms.getConfiguration().setConsumerType(ConsumerType.Custom);
            jms.getConfiguration().setMessageListenerContainerFactory(OnSessionThread::new);
        }
        return endpoint;
    }

    private static final class OnSessionThread extends SimpleJmsMessageListenerContainer {
        OnSessionThread(JmsEndpoint endpoint) {
            super(endpoint);
        }

        @Override
        public void setTaskExecutor(@Nullable Executor ignored) {}
    }

    @Override
    public void close() {
        pool.stop();
    }
}
