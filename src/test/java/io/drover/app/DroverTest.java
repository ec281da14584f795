package io.drover.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.app.remote.Operator;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DroverTest {
    @TempDir
    Path home;

    @Test
    void everyListedCommandHasHelpWithAnExample() {
        StringWriter list = new StringWriter();
        assertThat(Drover.execute(new PrintWriter(list), new PrintWriter(list), "--help"))
                .isZero();
        List<String> names = list.toString()
                .lines()
                .filter(line -> line.startsWith("  "))
                .map(line -> line.strip().replaceFirst(" .*", ""))
                .toList();

        assertThat(names).contains("run", "demo", "broker", "send", "receive", "check", "status", "dead", "bench");
        for (String name : names) {
            StringWriter help = new StringWriter();
            assertThat(Drover.execute(new PrintWriter(help), new PrintWriter(help), "help", name))
                    .isZero();
            assertThat(help.toString()).contains("Usage: drover " + name, "Example");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    recieve                          | Did you mean "receive"?
                    send                             | Missing required parameter: 'QUEUE'
                    check --jsno                     | Did you mean --json?
                    send orders.*                    | must name one queue
                    receive a,b                      | must name one queue
                    send activemq:queue:orders       | as in "orders"
                    send q --header JMSExpiration=1  | can't be set
                    send q --header JMSPriority=high | from 0 to 9
                    receive q --max 0                | more than 0
                    """)
    void wrongUsageGetsOneLineAndExitsWithTwo(String words, String message) {
        assertThat(new Operator(home).refused(2, words.split(" "))).contains(message);
    }

    @Property(tries = 200, seed = "7")
    void noTextCanSteerTheTerminal(@ForAll String text) {
        assertThat(Terminal.safe(text + "\u001b[2J\u009b")).doesNotContainPattern("[\\p{Cc}\\x{2028}-\\x{202E}]");
    }

    @Test
    void aTableAlignsNumbersRightAndShowsEscapes() {
        StringWriter out = new StringWriter();
        new Table("NAME", "N").row("é\n", 12_345).row("b", 7L).print(new PrintWriter(out));

        assertThat(out.toString().lines()).containsExactly("NAME       N", "é\\n   12,345", "b          7");
    }
}
