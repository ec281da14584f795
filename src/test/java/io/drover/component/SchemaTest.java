package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import javax.xml.xpath.XPathFactory;
import org.apache.camel.catalog.RuntimeCamelCatalog;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.tooling.model.BaseOptionModel;
import org.apache.camel.tooling.model.ComponentModel;
import org.apache.camel.tooling.model.JsonMapper;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.xml.sax.InputSource;

/** The options are defined in {@link Option}. The schemas and the manual must say the same. */
class SchemaTest {
    @AutoClose
    private final DefaultCamelContext context = new DefaultCamelContext();

    @ParameterizedTest
    @ValueSource(strings = {"competing", "dispatcher"})
    void theSchemaThatCamelFindsHasEveryOptionWithItsDefault(String scheme) throws IOException {
        ComponentModel schema = schema(scheme);
        var defined = Option.of(scheme).stream()
                .map(option -> tuple(option.label(), option.defaultValue()))
                .toList();

        for (List<? extends BaseOptionModel> options :
                List.of(schema.getEndpointParameterOptions(), schema.getComponentOptions())) {
            assertThat(options)
                    .allSatisfy(option -> assertThat(option.getDescription()).isNotBlank())
                    .map(option -> tuple(option.getName(), Objects.toString(option.getDefaultValue(), null)))
                    .containsExactlyElementsOf(defined);
        }
        assertThat(schema.getJavaType())
                .isEqualTo(context.getComponent(scheme).getClass().getName());
    }

    @Test
    void theSchemasAndTheirIndexNameThisVersion() throws Exception {
        String version = XPathFactory.newInstance()
                .newXPath()
                .evaluate("/*/*[local-name()='version']", new InputSource("pom.xml"));
        Properties index = PropertiesLoaderUtils.loadProperties(
                new FileSystemResource("src/main/resources/META-INF/services/org/apache/camel/component.properties"));

        assertThat(index).containsEntry("version", version).containsEntry("components", "competing dispatcher");
        assertThat(schema("competing").getVersion()).isEqualTo(version);
        assertThat(schema("dispatcher").getVersion()).isEqualTo(version);
    }

    @Test
    void camelsCatalogAcceptsGoodOptionsAndCatchesABadCount() {
        context.start();
        var catalog = context.getCamelContextExtension().getContextPlugin(RuntimeCamelCatalog.class);
        Map<String, String> good =
                Map.of("delegateUri", "activemq:queue:orders", "retryDelays", "none", "breakerThreshold", "off");
        Map<String, String> bad = Map.of("delegateUri", "activemq:queue:orders", "performers", "many");

        assertThat(catalog.validateProperties("competing", good).summaryErrorMessage(false))
                .isNull();
        assertThat(catalog.validateProperties("dispatcher", bad).getInvalidInteger())
                .containsOnlyKeys("performers");
    }

    @Test
    void theManualsTableHasEveryOptionWithItsComponentAndDefault() throws IOException {
        Map<String, String[]> rows = new TreeMap<>();
        Files.readAllLines(Path.of("docs/options.md")).stream()
                .dropWhile(line -> !line.startsWith("| Option"))
                .takeWhile(line -> line.startsWith("|"))
                .skip(2)
                .map(line -> line.replace("`", "").substring(2).split(" \\| ", -1))
                .forEach(cells -> rows.put(cells[0], cells));

        assertThat(rows)
                .containsOnlyKeys(
                        Arrays.stream(Option.values()).map(Option::label).toList());
        for (Option option : Option.values()) {
            String[] cells = rows.get(option.label());
            String on = option.appliesTo("competing") ? "competing" : "dispatcher";
            boolean both = option.appliesTo("competing") && option.appliesTo("dispatcher");
            assertThat(cells[1]).as(option.label()).isEqualTo(both ? "both" : on);
            if (option.defaultValue() != null) {
                assertThat(cells[2]).as(option.label()).isEqualTo(option.defaultValue());
            }
        }
    }

    private ComponentModel schema(String scheme) throws IOException {
        return JsonMapper.generateComponentModel(context.getComponentParameterJsonSchema(scheme));
    }
}
