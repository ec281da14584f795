package io.drover.app.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Results for a script. */
final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private Json() {}

    static ObjectNode of(String broker, List<Result> results) {
        ObjectNode root = MAPPER.createObjectNode()
                .put("java", Runtime.version().toString())
                .put("processors", Runtime.getRuntime().availableProcessors())
                .put("broker", broker);
        ArrayNode workloads = root.putArray("workloads");
        results.forEach(result -> write(result, workloads.addObject()));
        return root;
    }

    private static void write(Result result, ObjectNode node) {
        node.put("name", result.workload().name())
                .put("about", result.workload().about());
        ObjectNode entries = node.putObject("entries");
        result.figures().forEach((label, figure) -> {
            ObjectNode entry = write(figure, entries.putObject(label));
            figure.shares().forEach(entry.putArray("shares")::add);
            ArrayNode rounds = entry.putArray("rounds");
            result.samples().getOrDefault(label, List.of()).forEach(run -> write(run, rounds.addObject()));
        });
        node.set("goals", MAPPER.valueToTree(result.verdicts()));
        node.set("failures", MAPPER.valueToTree(result.failures()));
    }

    private static ObjectNode write(Sample sample, ObjectNode node) {
        node.put("messages", sample.messages());
        sample.values().forEach((metric, value) -> node.put(metric.jsonName(), value));
        return sample.note().isEmpty() ? node : node.put("setting", sample.note());
    }
}
