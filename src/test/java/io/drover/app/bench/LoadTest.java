package io.drover.app.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LoadTest {
    @Property(tries = 50, seed = "1")
    void anyHundredMessagesHoldTwoSlowOnesAndOneFailure(@ForAll @IntRange(max = 10_000) int hundred) {
        int from = 100 * hundred;
        assertThat(IntStream.range(from, from + 100)
                        .map(number -> Work.uneven(2, 250).microsFor(number, Integer.MAX_VALUE))
                        .sum())
                .isEqualTo(98 * 2_000 + 2 * 250_000);
        assertThat(IntStream.range(from, from + 100).filter(Work.failing(1)::failsOnce))
                .hasSize(1);
    }

    @Example
    void slowMessagesReachEveryRoundRobinConsumer() {
        assertThat(IntStream.range(0, 8_000)
                        .filter(number -> Work.uneven(0, 1).microsFor(number, 8_000) > 0)
                        .map(number -> number % 16)
                        .distinct())
                .hasSize(16);
    }

    @Example
    void aPhasedBacklogIsSlowOnlyInItsMiddle() {
        IntSummaryStatistics slow = IntStream.range(0, 1000)
                .filter(number -> Work.phased(10).microsFor(number, 1000) > 0)
                .summaryStatistics();
        assertThat(new long[] {slow.getMin(), slow.getMax(), slow.getCount()}).containsExactly(480, 519, 40);
    }

    @Example
    void theHottestOfAThousandKeysHasItsZipfShare() {
        int[] keys = Load.of(200_000, 1, Work.NONE).withKeys(1000).keyOfEach();
        assertThat(IntStream.of(keys).distinct()).hasSize(1000).allMatch(key -> key >= 0 && key < 1000);
        assertThat(IntStream.of(keys).filter(key -> key == 0).count() / 200_000.0)
                .isCloseTo(0.0265, within(0.002));
    }

    @Property(tries = 100, seed = "2")
    void swappingNeighboursIsAFaultOnlyIfTheyShareAKey(@ForAll @IntRange(max = 48) int swapped) {
        Load load = Load.of(50, 1, Work.NONE).withKeys(3).withBodyBytes(1);
        Audit audit = new Audit(load);
        IntStream.range(0, 50)
                .map(place -> place == swapped ? place + 1 : place == swapped + 1 ? swapped : place)
                .forEach(number -> audit.saw(number, load.body()));
        if (load.keyOfEach()[swapped] == load.keyOfEach()[swapped + 1]) {
            assertThatThrownBy(audit::verify).hasMessageEndingWith("1 out of key order");
        } else {
            audit.verify();
        }
    }
}
