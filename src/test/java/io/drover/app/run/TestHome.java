package io.drover.app.run;

import static org.awaitility.Awaitility.await;

import io.drover.app.remote.Operator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A home on free ports, with the means to edit its routes and to fill and empty its queues. */
final class TestHome {
    final Operator operator;
    final Path routes;

    TestHome(Path folder, String... settings) throws IOException {
        operator = Operator.of(folder, "drover.embedded.port=0\ndrover.http.port=0\n" + String.join("\n", settings));
        routes = Files.createDirectories(folder.resolve("routes"));
    }

    /** Returns a route's YAML, with its URI on line 4 and its first step on line 6. */
    static String route(String id, String from, String... steps) {
        return "- route:\n    id: " + id + "\n    from:\n      uri: \"" + from + "\"\n      steps:\n"
                + Stream.of(steps).map(step -> "        - " + step + "\n").collect(Collectors.joining());
    }

    static String bean(String name, Class<?> type) {
        return "- beans:\n    - name: " + name + "\n      type: " + type.getName() + "\n";
    }

    static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toList();
    }

    interface Edit {
        void make() throws IOException;
    }

    /** Makes an edit, and returns the problems once the watcher has judged it. */
    static List<String> judged(Instance instance, Edit edit) throws IOException {
        int before = instance.verdict().edit();
        edit.make();
        return await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .until(instance::verdict, verdict -> verdict.edit() > before)
                .problems();
    }

    void write(String file, String text) throws IOException {
        Files.writeString(routes.resolve(file), text);
    }

    Instance start() {
        return new Instance(operator.settings());
    }

    void send(String queue, List<String> bodies) throws IOException {
        operator.run(
                "send",
                queue,
                Files.write(operator.home().resolve("sent.txt"), bodies).toString());
    }

    List<String> receive(String queue, int count) {
        return operator.run("receive", queue, "--max", String.valueOf(count), "--wait", "30")
                .lines()
                .toList();
    }

    /** Returns what is left on a queue that should be empty. */
    String rest(String queue) {
        return operator.run("receive", queue, "--wait", "0.2", "--json");
    }
}
