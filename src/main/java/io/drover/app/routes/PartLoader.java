package io.drover.app.routes;

import java.util.Collection;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.RouteConfigurationBuilder;
import org.apache.camel.dsl.yaml.YamlRoutesBuilderLoader;
import org.apache.camel.dsl.yaml.common.YamlDeserializationContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.ResourceHelper;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Gives Camel's YAML loader single parts. Given a whole file, it would also replace the file's unchanged beans. */
final class PartLoader extends YamlRoutesBuilderLoader {
    PartLoader(CamelContext context) {
        setCamelContext(context);
    }

    /** Returns a route's definition, without adding it to the context. */
    RouteDefinition define(Part route) {
        try {
            RouteDefinition definition = builderOf(route.file(), route.nodes())
                    .configureRoutes(getCamelContext())
                    .getRoutes()
                    .get(0);
            definition.setId(getCamelContext().resolvePropertyPlaceholders(route.name()));
            return definition;
        } catch (Exception e) {
            throw Diagnosis.of(getCamelContext(), route, e);
        }
    }

    /** Creates and binds beans. They go in as one list, so that one may refer to another in any order. */
    void bind(Collection<Part> beans) {
        if (beans.isEmpty()) {
            return;
        }
        Node list = list(beans.stream().map(bean -> bean.nodes().get(0)).toList());
        NodeTuple entry = new NodeTuple(new ScalarNode(Tag.STR, "beans", ScalarStyle.PLAIN), list);
        Node item = new MappingNode(Tag.MAP, List.of(entry), FlowStyle.BLOCK);
        try {
            builderOf("beans", List.of(item)).configureRoutes(getCamelContext());
        } catch (Exception e) {
            throw Diagnosis.of(getCamelContext(), Diagnosis.failedBean(beans, e), e);
        }
    }

    /** Adds the parts that apply to the whole context. Templates come first, whatever file uses them. */
    void addGlobals(List<Part> globals) {
        globals.stream().filter(part -> !isTemplated(part)).forEach(this::addGlobal);
        globals.stream().filter(PartLoader::isTemplated).forEach(this::addGlobal);
    }

    private static boolean isTemplated(Part part) {
        return part.name().equals("templatedRoute");
    }

    private void addGlobal(Part part) {
        try {
            RouteConfigurationBuilder builder = (RouteConfigurationBuilder) builderOf(part.file(), part.nodes());
            getCamelContext().addRoutesConfigurations(builder);
            getCamelContext().addRoutes(builder);
            getCamelContext().addTemplatedRoutes(builder);
        } catch (Exception e) {
            throw Diagnosis.of(getCamelContext(), part, e);
        }
    }

    private RouteBuilder builderOf(String file, List<Node> items) {
        Resource resource = ResourceHelper.fromString(file, "");
        YamlDeserializationContext yaml = newYamlDeserializationContext(
                LoadSettings.builder().setLabel(file).build(), resource);
        yaml.setCompactNotationWarn(false);
        RouteBuilder builder = builder(yaml, list(items));
        builder.setCamelContext(getCamelContext());
        builder.setResource(resource);
        return builder;
    }

    private static Node list(List<Node> items) {
        return new SequenceNode(Tag.SEQ, items, FlowStyle.BLOCK);
    }
}
