package io.drover.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.DroverExtension;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.DelegateEndpoint;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.component.jms.JmsEndpoint;
import org.apache.camel.support.PluginHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;

/** The prefix changes neither what the JMS endpoint is told nor the host's own objects. */
class WrappedEndpointTest {
    private static final String SELECTOR = "name = 'O''Neil & Co, 100%' AND n + 1 = 3 AND code LIKE 'a+%20%'";

    @RegisterExtension
    final DroverExtension drover =
            new DroverExtension().property("filter", SELECTOR).property("region", "EU");

    @BothSchemes
    void optionsReachTheEndpointAsTheyDoWithoutThePrefix(String scheme) {
        List<String> queries = List.of(
                "selector=region='EU'",
                "selector=region = 'EU' AND (n > 1 OR n <= -1)",
                "selector=region%3D%27EU%27%20AND%20n%2B1%3D3",
                "selector=n+1=3",
                "selector=name LIKE 'a%25'",
                "selector=name='Zoë?'",
                "selector=name=\"x\"",
                "selector=region='{{region}}'",
                "selector=region='{{missing:US}}'",
                "selector=RAW(" + SELECTOR + ")",
                "selector=RAW({{filter}})",
                "selector=RAW{n IN ('a)&b')}",
                "selector=RAW(name = '&retryDelays=none')",
                "username=u&password=RAW(p+%26&w=#1)",
                "username=u&password=RAW(se+re%t)&selector=n=1");
        CamelContext context = drover.start();
        for (String query : queries) {
            JmsEndpoint stock = context.getEndpoint("activemq:queue:in?" + query, JmsEndpoint.class);
            for (String mixed : List.of(query, "retryDelays=1s,2s&" + query, query + "&maxRate=5")) {
                var wrapper = (DelegateEndpoint) context.getEndpoint(scheme + ":activemq:queue:in?" + mixed);
                assertThat((JmsEndpoint) wrapper.getEndpoint())
                        .as(mixed)
                        .returns(stock.getSelector(), JmsEndpoint::getSelector)
                        .returns(
                                stock.getConfiguration().getPassword(),
                                jms -> jms.getConfiguration().getPassword())
                        .returns("in", JmsEndpoint::getDestinationName);
            }
        }
    }

    @BothSchemes
    void aSelectorFullOfUriCharactersPicksItsMessagesAlsoOnTheirRetry(String scheme) {
        drover.route(r -> r.from(scheme + ":activemq:queue:in?retryDelays=1s&selector=RAW({{filter}})")
                .validate(r.header("DroverAttempt").isEqualTo(2))
                .to("activemq:queue:out"));
        assertSelects();
    }

    @Test
    void aSelectorWrittenAsAYamlParameterPicksItsMessages() {
        drover.routes("classpath:embedding/selector.camel.yaml");
        assertSelects();
    }

    @BothSchemes
    void theHostsComponentPoolAndFactoryAreLeftAsTheyWere(String scheme) {
        ActiveMQConnectionFactory factory = new ActiveMQConnectionFactory(drover.brokerUrl());
        factory.getRedeliveryPolicy().setMaximumRedeliveries(2);
        factory.getPrefetchPolicy().setQueuePrefetch(77);
        JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();
        pool.setConnectionFactory(factory);
        drover.route(r -> r.from(scheme + ":jms:queue:in")
                .to("jms:queue:out")
                .validate(r.body().isEqualTo("good")));
        JmsComponent component = drover.context().getComponent("jms", JmsComponent.class);
        component.setConnectionFactory(pool);
        JmsEndpoint shared = drover.context().getEndpoint("jms:queue:in", JmsEndpoint.class);
        List<Object> hosts = List.of(
                component.getConfiguration(),
                shared.getConfiguration(),
                factory,
                factory.getRedeliveryPolicy(),
                factory.getPrefetchPolicy());
        List<Map<String, Object>> before = hosts.stream().map(this::settings).toList();

        drover.start().createProducerTemplate().sendBody("jms:queue:in", "good");
        drover.send("in", "bad");

        assertThat(drover.bodies("out")).containsExactly("good");
        for (int i = 0; i < hosts.size(); i++) {
            assertThat(settings(hosts.get(i))).containsExactlyInAnyOrderEntriesOf(before.get(i));
        }
        assertThat(before.get(2)).containsEntry("checkForDuplicates", true);
        assertThat(drover.context().getComponent("jms")).isSameAs(component);
        assertThat(component.getConnectionFactory()).isSameAs(pool);
        assertThat(pool.getConnectionFactory()).isSameAs(factory);
        pool.stop();
    }

    @BothSchemes
    void aStockRouteThatSharesAnOutputSendsAtOnceAsBefore(String scheme) {
        drover.route(r -> {
            r.from(scheme + ":activemq:queue:in").to("direct:shared");
            r.from("activemq:queue:stock").to("direct:shared");
            r.from("direct:shared").to("activemq:queue:out").throwException(new IllegalStateException("late"));
        });
        drover.send("in", "held back");
        drover.send("stock", "sent at once");

        assertThat(drover.bodies("out")).containsExactly("sent at once");
    }

    private void assertSelects() {
        drover.send("in", "other", Map.of("name", "O'Neil & Co, 100%", "n", 2, "code", "a  x"));
        drover.send("in", "match", Map.of("name", "O'Neil & Co, 100%", "n", 2, "code", "a+1207"));

        assertThat(drover.bodies("out")).containsExactly("match");
        assertThat(drover.bodies("in")).containsExactly("other");
    }

    private Map<String, Object> settings(Object bean) {
        Map<String, Object> settings = new HashMap<>();
        PluginHelper.getBeanIntrospection(drover.context()).getProperties(bean, settings, null);
        // Camel fills these in from connectionFactory when any route first uses the endpoint.
        for (String cache : List.of("listenerConnectionFactory", "templateConnectionFactory")) {
            settings.remove(cache, settings.get("connectionFactory"));
            settings.remove(cache, null);
        }
        return settings;
    }
}
