package io.drover.app.routes;

import io.drover.app.Hints;
import io.drover.app.UserError;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** One YAML file, cut into the parts that can change on their own. */
record RouteFile(String name, String text, List<Leaf> leaves, List<Part> parts) {
    private static final List<String> ROUTES = List.of("route", "from");

    /** These apply to the routes of their own file. */
    private static final List<String> FILE_WIDE =
            List.of("onException", "onCompletion", "intercept", "interceptFrom", "interceptSendToEndpoint");

    private static final List<String> GLOBAL = List.of(
            "errorHandler",
            "routeConfiguration",
            "routeTemplate",
            "templatedRoute",
            "rest",
            "restConfiguration",
            "dataFormats",
            "sslContextParameters",
            "transformers",
            "validators");

    /** @throws UserError if the text is not a YAML list of things that Camel reads at the top level */
    static RouteFile parse(String name, String text) {
        Node root = compose(name, text);
        List<Leaf> leaves = Leaf.of(name, root);
        if (!(root instanceof SequenceNode items)) {
            throw new UserError(name + ":" + Leaf.line(root) + ": the file must be a list. Start with \"- route:\".");
        }
        List<Node> fileWide = items.getValue().stream()
                .filter(item -> FILE_WIDE.contains(Leaf.key(entry(name, item))))
                .toList();
        List<Part> parts = new ArrayList<>();
        int routes = 0;
        for (Node item : items.getValue()) {
            NodeTuple entry = entry(name, item);
            String key = Leaf.key(entry);
            if (ROUTES.contains(key)) {
                parts.add(route(name, item, fileWide, ++routes));
            } else if (key.equals("beans")) {
                parts.addAll(beans(name, entry.getValueNode()));
            } else if (GLOBAL.contains(key)) {
                parts.add(new Part(Part.Kind.GLOBAL, key, name, Leaf.line(item), List.of(item), Leaf.of(name, item)));
            } else if (!FILE_WIDE.contains(key)) {
                List<String> known = Stream.of(ROUTES, List.of("beans"), FILE_WIDE, GLOBAL)
                        .flatMap(List::stream)
                        .toList();
                throw new UserError(name + ":" + Leaf.line(item) + ": \"" + key + "\" can't stand at the top level. "
                        + Hints.nearest(key, known, "If it is a step, indent it under \"steps:\"."));
            }
        }
        return new RouteFile(name, text, leaves, parts);
    }

    private static Node compose(String name, String text) {
        try {
            return new Compose(LoadSettings.builder().setLabel(name).build())
                    .composeString(text)
                    .orElseThrow(() -> new UserError(
                            name + ":1: the file is empty. To remove its routes, delete it or write \"[]\"."));
        } catch (MarkedYamlEngineException e) {
            int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1);
            throw new UserError(
                    name + ":" + line + ": this is not valid YAML: " + e.getProblem()
                            + ". Check the indentation (spaces only), quotes and brackets here and just above.",
                    e);
        } catch (YamlEngineException e) {
            throw new UserError(name + ": this is not valid YAML: " + UserError.reason(e) + ".", e);
        } catch (StackOverflowError e) {
            throw Leaf.tooComplex(name);
        }
    }

    private static NodeTuple entry(String file, Node item) {
        if (!(item instanceof MappingNode mapping) || mapping.getValue().size() != 1) {
            throw new UserError(file + ":" + Leaf.line(item)
                    + ": a top-level item must have one key, such as \"- route:\", with the rest indented under it.");
        }
        return mapping.getValue().get(0);
    }

    private static Part route(String file, Node item, List<Node> fileWide, int ordinal) {
        List<Node> nodes = Stream.concat(fileWide.stream(), Stream.of(item)).toList();
        List<Leaf> leaves =
                nodes.stream().flatMap(node -> Leaf.of(file, node).stream()).toList();
        // Camel's own names for such routes change with every load.
        String unnamed = Path.of(file).getFileName().toString().replaceFirst("\\..*", "") + "-" + ordinal;
        String id = value(leaves, "/route/id").orElse(unnamed);
        return new Part(Part.Kind.ROUTE, id, file, Leaf.line(item), nodes, leaves);
    }

    private static List<Part> beans(String file, Node node) {
        if (!(node instanceof SequenceNode list)) {
            throw new UserError(file + ":" + Leaf.line(node) + ": \"beans\" must be a list of \"- name:\" items.");
        }
        List<Part> beans = new ArrayList<>();
        for (Node bean : list.getValue()) {
            List<Leaf> leaves = Leaf.of(file, bean);
            if (value(leaves, "/name").isEmpty() || value(leaves, "/type").isEmpty()) {
                throw new UserError(file + ":" + Leaf.line(bean) + ": a bean needs a \"name\" and a \"type\".");
            }
            String name = value(leaves, "/name").orElseThrow();
            beans.add(new Part(Part.Kind.BEAN, name, file, Leaf.line(bean), List.of(bean), leaves));
        }
        return beans;
    }

    private static Optional<String> value(List<Leaf> leaves, String path) {
        return leaves.stream()
                .filter(leaf -> leaf.path().equals(path) && !leaf.value().isBlank())
                .findFirst()
                .map(Leaf::value);
    }

    /**
     * Returns whether this looks like the beginning of the earlier version. A write that stops in the middle of a route
     * often leaves valid YAML, and a route without its last steps would consume messages and send nothing on.
     */
    boolean isCutShortOf(RouteFile earlier) {
        if (leaves.size() > earlier.leaves.size() || text.stripTrailing().endsWith("\n...")) {
            return false;
        }
        int last = leaves.size() - 1;
        for (int i = 0; i < last; i++) {
            if (!leaves.get(i).path().equals(earlier.leaves.get(i).path())) {
                return false;
            }
        }
        Leaf was = earlier.leaves.get(last);
        Leaf is = leaves.get(last);
        boolean unfinished = is.value().isEmpty() || !text.endsWith("\n");
        if (!is.path().equals(was.path())) {
            return unfinished && !is.path().isEmpty() && was.path().startsWith(is.path() + "/");
        }
        boolean inValue =
                unfinished && was.value().startsWith(is.value()) && !was.value().equals(is.value());
        boolean inItem = leaves.size() < earlier.leaves.size()
                && item(earlier.leaves.get(last + 1)).equals(item(is));
        boolean beforeRoutes = parts.stream().noneMatch(RouteFile::isRoute)
                && earlier.parts.stream().anyMatch(RouteFile::isRoute);
        return inValue || inItem || beforeRoutes;
    }

    private static boolean isRoute(Part part) {
        return part.kind() == Part.Kind.ROUTE;
    }

    private static String item(Leaf leaf) {
        return leaf.path().replaceFirst("^(/\\d+).*", "$1");
    }
}
