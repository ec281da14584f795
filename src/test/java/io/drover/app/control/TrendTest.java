package io.drover.app.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.RouteStatus;
import io.drover.app.control.DepthWatcher.Depths;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class TrendTest {
    private static RouteStatus status(long completed, long busyMillis) {
        return new RouteStatus(
                "r",
                "competing",
                "q",
                "DLQ.q",
                RouteStatus.State.RUNNING,
                "",
                1,
                1,
                0,
                0,
                new RouteStatus.Totals(completed, 0, 0, 0, 0, 0, 0, 0),
                List.of(new RouteStatus.Consumer(1, completed, busyMillis * 1_000_000, "", 0, false)),
                List.of());
    }

    private static Depths depth(long at, long messages) {
        return new Depths(at, messages, 0, 0);
    }

    @Example
    void timeToDrainCountsArrivalsAndOtherWorkers() {
        Trend trend = new Trend();
        trend.add(0, status(0, 0), depth(0, 1_000));

        RouteView view = trend.view(2_000, status(200, 500), depth(2_000, 900));

        assertThat(view.rate()).isEqualTo(100);
        assertThat(view.consumers().get(0).busyShare()).isEqualTo(0.25);
        assertThat(view.drainSeconds()).isEqualTo(18);
        assertThat(trend.view(2_000, status(200, 500), depth(2_000, 1_100)).drainSeconds())
                .isNull();
    }

    @Example
    void aBurstIsMeasuredFromItsPeak() {
        Trend trend = new Trend();
        trend.add(0, status(0, 0), depth(0, 0));
        trend.add(1_000, status(0, 0), depth(1_000, 500));

        assertThat(trend.view(2_000, status(100, 0), depth(2_000, 400)).drainSeconds())
                .isEqualTo(4);
    }

    @Property(tries = 30, seed = "5")
    void restartsNeverGiveANegativeRateOrAnEndlessHistory(
            @ForAll @Size(max = 400) List<@IntRange(max = 9_999) Integer> counts) {
        Trend trend = new Trend();
        long at = 0;
        for (int count : counts) {
            at += 1_000;
            RouteView view = trend.view(at, status(count, count), null);
            assertThat(view.rate()).isNotNegative();
            assertThat(view.consumers().get(0).busyShare()).isBetween(0.0, 1.0);
            trend.add(at, status(count, count), null);
        }
        assertThat(trend.history())
                .hasSize(Math.min(counts.size(), Trend.HISTORY))
                .allMatch(point -> point.rate() >= 0);
    }
}
