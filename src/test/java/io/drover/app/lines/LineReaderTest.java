package io.drover.app.lines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LineReaderTest {
    @Property(tries = 300, seed = "11")
    void itSplitsAsJavaDoesHoweverTheBytesArrive(
            @ForAll @Chars({'a', 'é', '€', ' ', '\n', '\r'}) String text, @ForAll @IntRange(min = 1, max = 5) int chunk)
            throws IOException {
        InputStream trickle = new ByteArrayInputStream(text.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                return super.read(buffer, offset, Math.min(length, chunk));
            }
        };
        LineReader reader = new LineReader(trickle, Long.MAX_VALUE, () -> {});
        List<String> lines = new ArrayList<>();
        for (String line = reader.next(); line != null; line = reader.next()) {
            lines.add(line);
            assertThat(reader.number()).isEqualTo(lines.size());
        }

        assertThat(lines).isEqualTo(text.lines().toList());
    }

    @Test
    void aLineWithNoEndIsRefusedAtTheLimit() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                Arrays.fill(buffer, offset, offset + length, (byte) 'x');
                return length;
            }
        };

        assertThatThrownBy(new LineReader(endless, 1_000_000, () -> {})::next)
                .hasMessageContaining("drover.max-message-size");
    }
}
