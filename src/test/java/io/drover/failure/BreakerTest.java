package io.drover.failure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class BreakerTest {
    private final AtomicLong now = new AtomicLong();

    private Breaker tripped(int threshold) {
        Breaker breaker = new Breaker(threshold, now::get);
        IntStream.range(0, threshold).forEach(id -> breaker.failed("m" + id, false, false));
        return breaker;
    }

    @Property(seed = "20270102", tries = 200)
    void itTripsExactlyWhenEnoughDistinctMessagesFailInARow(
            @ForAll @IntRange(min = 1, max = 6) int threshold,
            @ForAll @Size(max = 80) List<@IntRange(min = -5, max = 30) Integer> events) {
        Breaker breaker = new Breaker(threshold, now::get);
        Set<Integer> seen = new HashSet<>();
        int run = 0;
        for (int at = 0; at < events.size() && run < threshold; at++) {
            int id = events.get(at);
            if (id < 0) {
                breaker.handled();
                breaker.accepted(false);
                run = 0;
            } else {
                breaker.failed("m" + id, false, id % 2 == 0);
                run += seen.add(id) ? 1 : 0;
            }
            assertThat(breaker.state()).isEqualTo(run < threshold ? Breaker.State.CLOSED : Breaker.State.WAITING);
        }
    }

    @Property(seed = "20270102", tries = 30)
    void itKeepsProbingThroughAnOutageOfAnyLengthAndOneSuccessEndsIt(@ForAll @IntRange(max = 5_000) int failedProbes) {
        Breaker breaker = tripped(3);
        for (int probe = 0; probe <= failedProbes; probe++) {
            assertThat(breaker.nanosToProbe()).isLessThanOrEqualTo(Breaker.LONGEST_WAIT);
            now.addAndGet(Math.max(0, breaker.nanosToProbe()));
            assertThat(breaker.state()).isEqualTo(Breaker.State.PROBING);
            breaker.failed("p" + probe, true, false);
        }
        breaker.handled();
        assertThat(breaker.accepted(true)).isTrue();
        assertThat(breaker.state()).isEqualTo(Breaker.State.CLOSED);
    }

    @Test
    void workThatBeganBeforeTheTripDoesNotCloseIt() {
        Breaker breaker = tripped(3);

        breaker.handled();
        assertThat(breaker.accepted(false)).isFalse();
        assertThat(breaker.state()).isEqualTo(Breaker.State.WAITING);
    }

    @Test
    void failuresBetweenSuccessesDoNotTripItHoweverLateThoseAreAccepted() {
        Breaker breaker = new Breaker(2, now::get);
        for (int id = 0; id < 100; id++) {
            breaker.handled();
            assertThat(breaker.failed("m" + id, false, false)).isFalse();
        }
    }

    @Test
    void refusalsTripItAlthoughTheRouteHandlesEveryMessage() {
        Breaker breaker = new Breaker(2, now::get);
        breaker.failed("first", false, true);
        breaker.handled();

        assertThat(breaker.failed("second", false, true)).isTrue();
    }

    @Test
    void aLateAcceptanceDoesNotHideAnOutageThatHasBegun() {
        Breaker breaker = new Breaker(2, now::get);
        breaker.handled();
        breaker.failed("first", false, false);
        breaker.accepted(false);

        assertThat(breaker.failed("second", false, false)).isTrue();
    }

    @Test
    void aThresholdOfZeroNeverTrips() {
        Breaker breaker = new Breaker(0, now::get);

        assertThat(IntStream.range(0, 100).filter(id -> breaker.failed("m" + id, false, false)))
                .isEmpty();
    }
}
