package io.drover.dispatch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.provider.Place;
import io.drover.provider.Received;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.activemq.command.ActiveMQMessage;
import org.junit.jupiter.api.Test;

class WindowTest {
    private final AtomicLong now = new AtomicLong();

    private static Received received(long sequence, int deliveries) {
        return new Received(new ActiveMQMessage(), 0, new Place(0, sequence), deliveries, 0, "");
    }

    @Property(seed = "20270102", tries = 200)
    void aBrokerThatUsesAllItsCreditFillsTheWindowAndNoMore(
            @ForAll @IntRange(min = 1, max = 5_000) int most, @ForAll @IntRange(min = 1, max = 3_000_000) int size) {
        Window window = new Window(2_000_000);
        for (int allowance = window.allowance(most, 1);
                window.held() < allowance;
                allowance = window.allowance(most, 1)) {
            while (window.held() < allowance) {
                window.arrived(size);
            }
        }
        assertThat(window.held()).isEqualTo(Math.max(1, Math.min(most, 2_000_000 / size)));
    }

    @Test
    void aGatheringWaitsForTheRollbackAndSortsWhatCame() {
        Gathering gathering = new Gathering(now::get, 3);
        gathering.add(received(7, 2));
        assertThat(gathering.settled()).isFalse();
        now.set(Gathering.SETTLE_AFTER_CRASH);
        gathering.add(received(5, 2));
        gathering.add(received(9, 1));

        assertThat(gathering.settled()).isTrue();
        assertThat(gathering.complete(3, gathering.limit(3))).isTrue();
        assertThat(gathering.inQueueOrder())
                .extracting(received -> received.place().serial())
                .containsExactly(5L, 7L, 9L);
    }

    @Test
    void aGatheringFollowsRedeliveriesPastItsWindowUntilTheBrokerFallsQuiet() {
        Gathering gathering = new Gathering(now::get, 1);
        gathering.add(received(7, 2));

        assertThat(gathering.complete(1, gathering.limit(1))).isFalse();
        now.addAndGet(MILLISECONDS.toNanos(100));
        assertThat(gathering.complete(1, gathering.limit(1))).isFalse();
        now.addAndGet(MILLISECONDS.toNanos(300));
        assertThat(gathering.complete(1, gathering.limit(1))).isTrue();
    }
}
