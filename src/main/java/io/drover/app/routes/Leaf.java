package io.drover.app.routes;

import io.drover.app.UserError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * One value in a YAML tree. A tree's leaves are its meaning, without comments, quotes or layout.
 *
 * @param path the keys and positions that lead to it, such as {@code /route/from/steps/0/to}
 */
record Leaf(String path, String value, int line) {
    private static final int MAX_DEPTH = 100;
    private static final int MAX_LEAVES = 50_000;

    /** Flattens a tree, within limits that also stop aliases that multiply or contain themselves. */
    static List<Leaf> of(String file, Node root) {
        List<Leaf> leaves = new ArrayList<>();
        collect(file, root, "", 0, leaves);
        return leaves;
    }

    static int line(Node node) {
        return node.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
    }

    static String key(NodeTuple entry) {
        return entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "?";
    }

    private static void collect(String file, Node node, String path, int depth, List<Leaf> leaves) {
        if (depth > MAX_DEPTH || leaves.size() >= MAX_LEAVES) {
            throw tooComplex(file + ":" + line(node));
        }
        if (node instanceof MappingNode mapping && !mapping.getValue().isEmpty()) {
            Set<String> keys = new HashSet<>();
            for (NodeTuple entry : mapping.getValue()) {
                if (!keys.add(key(entry))) {
                    throw new UserError(file + ":" + line(entry.getKeyNode()) + ": \"" + key(entry)
                            + "\" appears twice here. Remove one, or start a new list item with \"- \".");
                }
                collect(file, entry.getValueNode(), path + "/" + key(entry), depth + 1, leaves);
            }
        } else if (node instanceof SequenceNode list && !list.getValue().isEmpty()) {
            for (int i = 0; i < list.getValue().size(); i++) {
                collect(file, list.getValue().get(i), path + "/" + i, depth + 1, leaves);
            }
        } else {
            leaves.add(new Leaf(path, node instanceof ScalarNode scalar ? scalar.getValue() : "", line(node)));
        }
    }

    static UserError tooComplex(String place) {
        return new UserError(place + ": the YAML passes the limit of " + MAX_DEPTH + " levels or " + MAX_LEAVES
                + " values. Split it up.");
    }

    /** Returns the leaf without its line, for comparing. */
    String meaning() {
        return path + "=" + value;
    }
}
