package io.drover.app.remote;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.drover.app.Drover;
import io.drover.app.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Types commands in one home, in this JVM. */
public record Operator(Path home) {
    public record Outcome(int exit, String out, String err) {}

    public static Operator of(Path home, String... settings) throws IOException {
        Files.createDirectories(home.resolve("config"));
        Files.writeString(home.resolve("config/application.properties"), String.join("\n", settings));
        return new Operator(home);
    }

    public Settings settings() {
        return Settings.load(home, null, Map.of());
    }

    public String[] arguments(String... words) {
        return Stream.concat(Stream.of(words), Stream.of("--home", home.toString()))
                .toArray(String[]::new);
    }

    public Outcome attempt(String... words) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Drover.execute(new PrintWriter(out), new PrintWriter(err), arguments(words));
        return new Outcome(exit, out.toString(), err.toString());
    }

    /** Returns the output of a command that must succeed. */
    public String run(String... words) {
        Outcome outcome = attempt(words);
        assertThat(outcome.exit()).as(outcome.err()).isZero();
        return outcome.out();
    }

    public JsonNode json(String... words) throws IOException {
        return new ObjectMapper().readTree(run(words));
    }

    /** Returns the one line of a command that must fail with this status. */
    public String refused(int exit, String... words) {
        Outcome outcome = attempt(words);
        assertThat(outcome.exit()).as(outcome.toString()).isEqualTo(exit);
        assertThat(outcome.err()).hasLineCount(1);
        return outcome.err();
    }
}
