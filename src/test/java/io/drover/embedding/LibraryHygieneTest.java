package io.drover.embedding;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.drover.support.ChildJvm;
import io.drover.testing.DroverExtension;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.ServerSocket;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.LogManager;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.region.policy.RedeliveryPolicyMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;

/** The jar is also the executable, and none of that may show in a host. */
class LibraryHygieneTest {
    /** Class folders, the library's own dependencies, Camel's simple language and the ActiveMQ client. */
    private static final Pattern BARE_HOST = Pattern.compile(String.join(
            "|",
            "(?!.*\\.jar$).*",
            "camel-(api|base|base-engine|core-(engine|languages|model|processor|reifier)|health|jms)-\\d.*",
            "camel-(management-api|spring|support|util|util-json|xml-jaxp-util)-\\d.*",
            "spring-(aop|beans|context|core|expression|jms|messaging|tx)-.*",
            "(commons-logging|jakarta|jspecify|micrometer-commons|micrometer-observation|slf4j-api).*",
            "(activemq-client|hawtbuf)-.*"));

    private static final Pattern NOT_LIBRARY = Pattern.compile(".*/io/drover/(app|testing|examples)/.*");

    @RegisterExtension
    final DroverExtension drover = new DroverExtension();

    @Test
    void aHostReceivesOnlyCamelsJmsModelAndHealth() throws Exception {
        XPathNodes inherited = XPathFactory.newInstance()
                .newXPath()
                .evaluateExpression(
                        "/*/*[local-name()='dependencies']/*[not(*[local-name()='optional']='true')"
                                + " and not(*[local-name()='scope'][.='test' or .='provided'])]"
                                + "/*[local-name()='artifactId']",
                        new InputSource("pom.xml"),
                        XPathNodes.class);

        assertThat(inherited)
                .map(Node::getTextContent)
                .containsExactlyInAnyOrder("camel-jms", "camel-core-model", "camel-health", "jspecify");
    }

    @Test
    void theJarHoldsNothingThatAFrameworkWouldPickUpButTheComponents() throws IOException {
        Path resources = Path.of("src/main/resources");
        try (Stream<Path> files = Files.walk(resources)) {
            assertThat(files.filter(Files::isRegularFile))
                    .map(file -> resources.relativize(file).toString().replace('\\', '/'))
                    .isNotEmpty()
                    .allMatch(name -> name.matches("(META-INF/)?io/drover/.*"
                            + "|META-INF/services/org/apache/camel/component\\.properties"
                            + "|META-INF/services/org/apache/camel/\\w+/(competing|dispatcher)[-\\w]*"));
        }
    }

    @Test
    void libraryCodeListensOnNoPortAndLeavesTheJvmsEndToTheHost() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "com.sun.net.httpserver..",
                                "org.apache.activemq.broker..",
                                "org.apache.camel.main..",
                                "picocli..",
                                "ch.qos.logback..",
                                "java.sql..")
                        // Despite its package, this class is in the client's jar.
                        .and(not(belongToAnyOf(RedeliveryPolicyMap.class))))
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(ServerSocket.class, ServerSocketChannel.class)
                .orShould()
                .callMethod(Runtime.class, "addShutdownHook", Thread.class)
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(new ClassFileImporter()
                        .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                        .withImportOption(file -> !file.matches(NOT_LIBRARY))
                        .importPackages("io.drover"));
    }

    @Test
    void aHostWithNoOptionalJarRunsOnlyItsOwnRoutesGainsNoShutdownHookAndEndsByItself() {
        try (ChildJvm host = ChildJvm.start(
                List.of("--add-opens=java.base/java.lang=ALL-UNNAMED"),
                BARE_HOST.asMatchPredicate(),
                BareHost.class,
                drover.brokerUrl())) {
            assertThat(host.awaitExit()).as(host.output()).isZero();
            assertThat(host.lines()).contains("received hello", "routes [first, second]", "hooks added 0");
        }
    }

    static final class BareHost {
        public static void main(String[] args) throws Exception {
            int hooksBefore = shutdownHooks();
            try (CamelContext context = new DefaultCamelContext()) {
                context.addComponent("jms", JmsComponent.jmsComponent(new ActiveMQConnectionFactory(args[0])));
                RouteBuilder.addRoutes(context, r -> {
                    r.from("competing:jms:queue:a").routeId("first").to("jms:queue:b");
                    r.from("dispatcher:jms:queue:b?key=${body}")
                            .routeId("second")
                            .to("jms:queue:c");
                });
                context.start();
                context.createProducerTemplate().sendBody("jms:queue:a", "hello");
                System.out.println(
                        "received " + context.createConsumerTemplate().receiveBody("jms:queue:c", 30_000));
                System.out.println("routes "
                        + context.getRoutes().stream()
                                .map(Route::getId)
                                .sorted()
                                .toList());
                System.out.println("hooks added " + (shutdownHooks() - hooksBefore));
            }
        }

        private static int shutdownHooks() throws ReflectiveOperationException {
            // The JDK's logging adds a hook of its own when anything first touches it.
            var unused = LogManager.getLogManager();
            Field hooks = Class.forName("java.lang.ApplicationShutdownHooks").getDeclaredField("hooks");
            hooks.setAccessible(true);
            return ((Map<?, ?>) hooks.get(null)).size();
        }
    }
}
