package io.drover.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocsExamplesTest {
    private static final Pattern BLOCK = Pattern.compile("```(\\w+)\\R(.*?)```", Pattern.DOTALL);

    @ParameterizedTest
    @ValueSource(strings = {"embedding.md", "recipes.md", "testing.md"})
    void everyCodeBlockIsTakenFromAnExampleThatRuns(String page) throws IOException {
        StringBuilder examples = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of("docs/examples"))) {
            for (Path file : files.filter(DocsExamplesTest::isSource).toList()) {
                examples.append(Files.readString(file));
            }
        }
        String all = squeeze(examples.toString());
        List<String> blocks = BLOCK.matcher(Files.readString(Path.of("docs", page)))
                .results()
                .map(block -> block.group(1).equals("diff") ? after(block.group(2)) : block.group(2))
                .toList();

        assertThat(blocks).isNotEmpty().allMatch(block -> all.contains(squeeze(block)));
    }

    private static boolean isSource(Path file) {
        return file.toString().matches(".*\\.(java|yaml|xml|properties)");
    }

    private static String after(String diff) {
        return diff.replaceAll("(?m)^(-.*|\\+)", "");
    }

    private static String squeeze(String text) {
        return text.replaceAll("\\s+", "");
    }
}
