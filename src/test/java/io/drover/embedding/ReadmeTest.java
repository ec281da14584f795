package io.drover.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.DroverExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.Processor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
    @RegisterExtension
    final DroverExtension drover = new DroverExtension();

    @Test
    void theExampleRunsAsPrinted(@TempDir Path folder) throws IOException {
        String yaml =
                Files.readString(Path.of("README.md")).split("```yaml", 2)[1].split("```", 2)[0];
        List<Object> posted = new CopyOnWriteArrayList<>();
        drover.routes("file:" + Files.writeString(folder.resolve("readme.camel.yaml"), yaml))
                .bean("priceOrder", (Processor)
                        exchange -> exchange.getMessage().setBody("9.00"))
                .bean("postPayment", (Processor)
                        exchange -> posted.add(exchange.getMessage().getBody()));

        drover.send("orders", "tea");
        drover.send("payments", "deposit", Map.of("account", "a"));
        drover.send("payments", "withdrawal", Map.of("account", "a"));

        assertThat(drover.bodies("orders.priced")).containsExactly("9.00");
        assertThat(posted).containsExactly("deposit", "withdrawal");
    }

    @Test
    void everyEndpointThatTheManualPrintsOnALineOfItsOwnIsAccepted() throws IOException {
        String pages = Files.readString(Path.of("docs/options.md")) + Files.readString(Path.of("docs/choosing.md"));
        List<String> uris = pages.lines()
                .filter(line -> line.matches("(competing|dispatcher):\\S+"))
                .toList();

        assertThat(uris)
                .isNotEmpty()
                .allSatisfy(uri -> assertThat(drover.context().getEndpoint(uri)).isNotNull());
    }
}
