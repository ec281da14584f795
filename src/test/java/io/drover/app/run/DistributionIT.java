package io.drover.app.run;

import static io.drover.app.run.TestHome.route;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.app.remote.Operator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Uses the packaged archive as a user would: unpacked elsewhere, and started through a symlink. */
@DisabledOnOs(OS.WINDOWS)
class DistributionIT {
    @TempDir
    static Path folder;

    private static Path installation;
    private static Path launcher;

    @BeforeAll
    static void install() throws Exception {
        Path parent = Files.createDirectory(folder.resolve("my programs"));
        String archive = Path.of("target/drover.tar.gz").toAbsolutePath().toString();
        assertThat(new ProcessBuilder("tar", "xzf", archive, "-C", parent.toString())
                        .start()
                        .waitFor())
                .isZero();
        installation = parent.resolve("drover");
        launcher = Files.createSymbolicLink(folder.resolve("drover"), Path.of("my programs/drover/bin/drover"));
    }

    private record Started(Process process, Path out, Path err) implements AutoCloseable {
        Operator.Outcome outcome() throws Exception {
            assertThat(process.waitFor(120, TimeUnit.SECONDS)).isTrue();
            return new Operator.Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
        }

        void awaitLog(String text) {
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(err).content(UTF_8).contains(text));
        }

        @Override
        public void close() {
            process.destroyForcibly();
        }
    }

    private static Started start(String... words) throws IOException {
        Path out = Files.createTempFile(folder, "out", ".txt");
        Path err = Files.createTempFile(folder, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(launcher.toString()), Stream.of(words))
                        .toList())
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("DROVER_") || name.endsWith("_OPTIONS"));
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME", System.getProperty("java.home"),
                        "LC_ALL", "C",
                        "DROVER_EMBEDDED_PORT", "0",
                        "DROVER_HTTP_PORT", "0"));
        return new Started(builder.start(), out, err);
    }

    private static Operator.Outcome drover(String input, String... words) throws Exception {
        try (Started command = start(words)) {
            try (OutputStream in = command.process().getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            return command.outcome();
        }
    }

    @Test
    void theDemoAddsUpAndMakesNoNoise() throws Exception {
        Operator.Outcome demo = drover("", "demo");

        assertThat(demo.exit()).as(demo.toString()).isZero();
        assertThat(demo.out())
                .containsPattern("orders +2,000 +1,992 +8 +[\\d,]+ +yes")
                .contains("consumer 4", "performer 8", "quantity is 0", "one payment at a time: yes");
        assertThat(demo.err().lines()).allMatch(line -> line.matches("(Starting|Working|Handled) .*"));
    }

    @Test
    void theManualsSessionWorksAndAStopIsClean() throws Exception {
        String order =
                "{\"id\":\"Å-1\",\"currency\":\"EUR\",\"lines\":[{\"sku\":\"tea\",\"quantity\":2,\"unitPrice\":4.50}]}";
        try (Started service = start("run")) {
            service.awaitLog("Running ");

            assertThat(drover(order, "send", "orders").out()).isEqualTo("Committed 1 message to orders.\n");
            assertThat(drover("", "receive", "orders.priced", "--max", "1", "--wait", "30")
                            .out())
                    .isEqualTo("{\"id\":\"Å-1\",\"currency\":\"EUR\",\"net\":9.00,\"tax\":1.80,\"total\":10.80}\n");
            Operator.Outcome second = drover("", "run");
            assertThat(second.exit()).isOne();
            assertThat(second.err()).hasLineCount(1).contains("is locked by another Drover");

            service.process().destroy();
            Operator.Outcome stopped = service.outcome();
            assertThat(stopped.out()).isEmpty();
            assertThat(stopped.err()).endsWith("Stopped\n").doesNotContain("WARN", "ERROR");
        }
        assertThat(installation.resolve("data/kahadb")).isDirectory();
    }

    @Test
    void aSendFromAPipeCommitsAsLinesComeAndReportsWhenInterrupted() throws Exception {
        TestHome home = new TestHome(folder.resolve("piped"));
        try (Started broker = start(home.operator.arguments("broker"))) {
            broker.awaitLog("Workers join with");
            try (Started send = start(home.operator.arguments("send", "q"))) {
                send.process().getOutputStream().write("a\nb\n".getBytes(UTF_8));
                send.process().getOutputStream().flush();
                assertThat(home.receive("q", 2)).containsExactly("a", "b");

                send.process().toHandle().destroy();
                assertThat(send.outcome().err()).contains("interrupted. Committed 2 messages to q");
            }
        }
    }

    @Test
    void beansAndRouteBuildersLoadFromLibExt() throws Exception {
        Path source = Files.writeString(
                Files.createDirectories(folder.resolve("acme")).resolve("Shout.java"), """
                package acme;
                public class Shout extends org.apache.camel.builder.RouteBuilder {
                    public String shout(String body) { return body + "!"; }
                    public void configure() { from("direct:twice").routeId("twice").setBody(simple("${body}${body}")); }
                }
                """);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        try (JarOutputStream jar =
                new JarOutputStream(Files.newOutputStream(installation.resolve("lib/ext/acme.jar")))) {
            jar.putNextEntry(new JarEntry("acme/Shout.class"));
            Files.copy(folder.resolve("acme/Shout.class"), jar);
        }
        TestHome home = new TestHome(folder.resolve("extended"), "camel.main.routes-builder-classes=acme.Shout");
        home.write(
                "a.yaml",
                "- beans: [{name: loud, type: acme.Shout}]\n"
                        + route(
                                "a",
                                "competing:activemq:queue:in",
                                "bean: {ref: loud, method: shout}",
                                "to: direct:twice",
                                "to: activemq:queue:out"));

        try (Started service = start(home.operator.arguments("run"))) {
            service.awaitLog("Running ");
            home.send("in", List.of("hi"));
            assertThat(home.receive("out", 1)).containsExactly("hi!hi!");
        }
    }
}
