package io.drover.app.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.app.bench.Workload.Entry;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class RunnerTest {
    private final List<String> calls = new ArrayList<>();

    @Test
    void warmsAllUpAndThenAlternatesTheirOrder() throws Exception {
        run(Duration.ofMinutes(1), noting("a"), noting("b"));
        assertThat(calls).containsExactly("warm a", "warm b", "a", "b", "b", "a");
    }

    @Test
    void anEntryThatFailsOrHangsCostsOnlyItsOwnFigure() throws Exception {
        Entry wrong = new Entry("wrong", null, rig -> {
            throw new RunFailure("2 lost");
        });
        Entry hanging = new Entry("hanging", null, rig -> {
            rig.progress("3 of 9 committed");
            new CountDownLatch(1).await();
            return Sample.of(0);
        });
        Result result = run(Duration.ofSeconds(2), wrong, hanging, noting("sound"));
        assertThat(result.failures())
                .containsEntry("wrong", "2 lost")
                .containsEntry("hanging", "nothing happened for 2 s after 3 of 9 committed");
        assertThat(result.samples()).containsOnlyKeys("sound");
        assertThat(result.samples().get("sound")).hasSize(2);
    }

    private Entry noting(String label) {
        return new Entry(label, null, new Trial() {
            @Override
            public void prepare(Rig rig) {
                calls.add("warm " + label);
            }

            @Override
            public Sample run(Rig rig) {
                calls.add(label);
                return Sample.of(1).with(Metric.RATE, 1);
            }
        });
    }

    private static Result run(Duration patience, Entry... entries) throws Exception {
        try (Rig rig = new Rig(null)) {
            return new Runner(rig, new PrintWriter(Writer.nullWriter()), patience)
                    .run(new Workload("w", "", 2, List.of(entries), List.of()), 2);
        }
    }
}
