package io.drover.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetryDelaysTest {
    @Property(seed = "20270102", tries = 300)
    void aDelaysLabelReadsBackAsThatDelay(
            @ForAll @LongRange(max = 700) long amount, @ForAll @IntRange(max = 3) int unit) {
        Duration delay =
                Duration.ofMillis(amount * List.of(1, 1_000, 60_000, 3_600_000).get(unit));

        assertThat(RetryDelays.duration(RetryDelays.label(delay))).isEqualTo(delay);
    }

    @Test
    void spacesCaseAndSpellingDoNotChangeTheQueue() {
        assertThat(RetryDelays.parse(" 60S, 60000 ,PT1M,1m").delays())
                .allSatisfy(
                        delay -> assertThat(RetryDelays.queue(delay, "orders")).isEqualTo("RETRY.1m.orders"));
        assertThat(RetryDelays.parse("1m30s").delays()).containsExactly(Duration.ofSeconds(90));
        assertThat(RetryDelays.parse("None").after(1)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1s,", "-1s", "5x", "1.5s", "31d", "9999999999d", "1s;2s", "none,1s"})
    void whatIsNoListOfDurationsIsRefused(String text) {
        assertThatThrownBy(() -> RetryDelays.parse(text)).isInstanceOf(IllegalArgumentException.class);
    }
}
