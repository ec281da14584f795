package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class WrappedUriTest {
    @Property(seed = "20270102", tries = 300)
    void otherOptionsPassOnAsWrittenAndOursAreDecoded(
            @ForAll
                    @StringLength(min = 1, max = 30)
                    @Chars({'a', 'é', ' ', '+', '%', '&', '=', '\'', '?', '$', '{', '}', '2'})
                    String text,
            @ForAll boolean raw) {
        String value = raw ? "RAW(" + text + ")" : URLEncoder.encode(text, StandardCharsets.UTF_8);

        WrappedUri uri = WrappedUri.parse(
                "dispatcher:jms:queue:in?performers=3&selector=" + value + "&key=" + value + "&disableReplyTo=true");

        assertThat(uri.jmsUri()).isEqualTo("jms:queue:in?selector=" + value + "&disableReplyTo=true");
        assertThat(uri.own()).isEqualTo(Map.of(Option.PERFORMERS, "3", Option.KEY, text));
    }

    @Property(seed = "20270102", tries = 200)
    void anOptionWithOneLetterMissingIsRecognised(@ForAll Option option, @ForAll @IntRange(max = 30) int at) {
        String typo = new StringBuilder(option.label())
                .deleteCharAt(at % option.label().length())
                .toString();

        assertThat(Spelling.nearest(
                        typo, Arrays.stream(Option.values()).map(Option::label).toList()))
                .hasValue(option.label());
    }

    @Test
    void aNameLikeNoOtherGetsNoSuggestion() {
        assertThat(Spelling.nearest("banana", List.of("prefetch", "window"))).isEmpty();
    }
}
