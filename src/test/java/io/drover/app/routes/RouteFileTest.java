package io.drover.app.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.app.UserError;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RouteFileTest {
    private static final String GOOD = """
            - beans:
                - name: price
                  type: com.example.Price
            - route:
                id: orders
                from:
                  uri: competing:activemq:queue:orders?maxRate=5&retryDelays=1s
                  parameters:
                    concurrentConsumers: 4
                  steps:
                    - bean:
                        ref: price
                    - to: activemq:queue:orders.priced
            """;

    private static RouteFile parse(String text) {
        return RouteFile.parse("a.yaml", text);
    }

    private static Part route(String text) {
        return parse(text).parts().get(1);
    }

    @Test
    void noBeginningOfAFilePassesForAnEdit() {
        for (String whole : List.of(GOOD, GOOD.replace("4", "9"))) {
            for (int length = 0; length < whole.strip().length(); length++) {
                String beginning = whole.substring(0, length);
                assertThat(passes(beginning)).as(beginning).isFalse();
            }
        }
    }

    private static boolean passes(String text) {
        try {
            return !parse(text).isCutShortOf(parse(GOOD));
        } catch (UserError refused) {
            return false;
        }
    }

    @Test
    void aDeliberatelyShorterFilePasses() {
        assertThat(passes(GOOD.replaceFirst(" *- to: .*\n", "...\n"))).isTrue();
        assertThat(passes(GOOD.replace("orders.priced", "orders.p"))).isTrue();
        assertThat(passes(GOOD.replaceFirst(" *- bean:\n.*\n", ""))).isTrue();
        assertThat(passes("[]")).isTrue();
        assertThat(parse(GOOD).isCutShortOf(parse(GOOD + "- from: {uri: 'direct:x', steps: [log: x]}\n")))
                .isFalse();
    }

    @Test
    void commentsQuotesAndLineEndingsDoNotChangeARoute() {
        String restyled =
                "# Café\n\n" + GOOD.replace("id: orders", "id: 'orders' # ours").replace("\n", "\r\n");

        assertThat(route(restyled).meaning()).isEqualTo(route(GOOD).meaning());
    }

    @Test
    void onlyCountsAndRatesOfADroverRouteChangeWithoutARestart() {
        Part faster = route(GOOD.replace("maxRate=5&", ""));
        Part wider = route(GOOD.replaceFirst(" *parameters:\n.*\n", ""));

        assertThat(List.of(faster, wider)).allMatch(route(GOOD)::runsLike);
        assertThat(faster.differsInRate(route(GOOD))).isTrue();
        assertThat(faster.differsInCount(route(GOOD))).isFalse();
        assertThat(wider.differsInCount(route(GOOD))).isTrue();
        assertThat(wider.differsInRate(route(GOOD))).isFalse();
        assertThat(route(GOOD.replace("1s", "2s")).runsLike(route(GOOD))).isFalse();
        String plain = GOOD.replace("competing:", "");
        assertThat(route(plain.replace("4", "5")).runsLike(route(plain))).isFalse();
    }

    @Test
    void yamlThatExpandsWithoutEndIsRefused() {
        StringBuilder doubling = new StringBuilder("- &a0 [x, x]\n");
        for (int i = 1; i < 24; i++) {
            doubling.append("- &a%d [*a%d, *a%d]\n".formatted(i, i - 1, i - 1));
        }

        for (String text :
                List.of(doubling.toString(), "- &a [*a]", "[".repeat(200_000), "[".repeat(200) + "]".repeat(200))) {
            assertThatThrownBy(() -> parse(text)).isInstanceOf(UserError.class).hasMessageContaining("limit");
        }
    }

    @Property(tries = 500, seed = "3")
    void anySlipOfTheKeyboardParsesOrNamesTheFile(
            @ForAll @IntRange(max = 250) int position,
            @ForAll @Chars({'\t', ' ', '-', ':', '"', '[', '{', '&', '*', '!', '%', '\n', '\0'}) char typed) {
        try {
            assertThat(parse(new StringBuilder(GOOD).insert(position, typed).toString())
                            .leaves())
                    .isNotEmpty();
        } catch (UserError refused) {
            assertThat(refused).hasMessageStartingWith("a.yaml:");
        }
    }
}
