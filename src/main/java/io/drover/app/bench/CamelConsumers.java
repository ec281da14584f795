package io.drover.app.bench;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.jms.ConnectionFactory;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.activemq.ActiveMQComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;

/** A Camel context that runs one contender's route. */
final class CamelConsumers implements AutoCloseable {
    private static final int STOP_SECONDS = 10;

    private final CamelContext context = new DefaultCamelContext(false);
    private final JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();
    private final ScheduledExecutorService scraper = Executors.newSingleThreadScheduledExecutor();

    static CamelConsumers start(Job job, ActiveMQConnectionFactory factory, Handler handler) throws Exception {
        CamelConsumers consumers = new CamelConsumers();
        try {
            consumers.run(job, factory, handler);
            return consumers;
        } catch (Exception e) {
            consumers.close();
            throw e;
        }
    }

    private void run(Job job, ActiveMQConnectionFactory factory, Handler handler) throws Exception {
        context.disableJMX();
        if (job.setup().observed()) {
            observe();
        }
        context.build();
        context.getShutdownStrategy().setTimeout(STOP_SECONDS);
        context.getRegistry().bind(RouteText.HANDLER, handler);
        ActiveMQComponent component = new ActiveMQComponent();
        component.setConnectionFactory(pooled(job, factory));
        context.addComponent("activemq", component);
        if (job.setup().yaml()) {
            PluginHelper.getRoutesLoader(context)
                    .loadRoutes(ResourceHelper.fromString("bench.camel.yaml", RouteText.yaml(job, true)));
        } else {
            RouteBuilder.addRoutes(context, builder -> define(builder, job, handler));
        }
        context.start();
    }

    /** As in the executable: the route has its MBean, and its meters go to a scraper, which here calls every second. */
    private void observe() {
        PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        context.getRegistry().bind("meterRegistry", meters);
        context.getRegistry().bind("mbeanServer", ManagementFactory.getPlatformMBeanServer());
        Future<?> unused = scraper.scheduleAtFixedRate(meters::scrape, 1, 1, TimeUnit.SECONDS);
    }

    /** One factory serves consumers and sends alike, or stock Camel's sends would leave the transaction. */
    private ConnectionFactory pooled(Job job, ActiveMQConnectionFactory factory) {
        pool.setConnectionFactory(factory);
        pool.setMaxSessionsPerConnection(-1);
        if (job.setup().contender() == Contender.TUNED) {
            pool.setMaxConnections(job.load().threads());
            factory.getPrefetchPolicy().setQueuePrefetch(job.setup().prefetch());
            factory.setNonBlockingRedelivery(job.load().work().shape() == Work.Shape.FAILING);
        }
        return pool;
    }

    /** A listener container shares one connection among its consumers, so tuned stock needs a route for each. */
    private static void define(RouteBuilder builder, Job job, Handler handler) {
        int routes = job.setup().contender() == Contender.TUNED ? job.load().threads() : 1;
        for (int i = 0; i < routes; i++) {
            RouteDefinition route = builder.from(RouteText.from(job)).process(handler);
            RouteText.to(job).forEach(route::to);
        }
    }

    @Override
    public void close() {
        scraper.shutdownNow();
        context.stop();
        pool.stop();
    }
}
