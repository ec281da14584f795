package io.drover.app.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

/** How figures become medians, verdicts, a prefetch and a knee. */
class JudgingTest {
    @Test
    void aGoalIsARatioToTheBestOfTheOthers() {
        Goal.Verdict verdict = Goal.atLeast("a", Metric.RATE, 0.9, "b", "c")
                .judge(Map.of("a", rate(80), "b", rate(50), "c", rate(100)))
                .orElseThrow();
        assertThat(verdict).isEqualTo(new Goal.Verdict("a / best of b, c", 0.8, "at least", 0.9, false));
    }

    @Test
    void lessIsBetterForLatency() {
        Goal goal = Goal.atMost("a", Metric.P99, 0.5, "b");
        Map<String, Sample> figures = Map.of("a", rate(1).with(Metric.P99, 2), "b", rate(1).with(Metric.P99, 5));
        assertThat(goal.judge(figures)).contains(new Goal.Verdict("a p99 ms / b", 0.4, "at most", 0.5, true));
    }

    @Test
    void aGoalWhoseEntryDidNotRunHasNoVerdict() {
        assertThat(Goal.rate("a", 2, "tuned").judge(Map.of("a", rate(1)))).isEmpty();
    }

    @Test
    void theLimitReplacesTheTargetOnlyWhenItIsItselfUnderIt() {
        Goal goal = Goal.rate("a", 3, "tuned").orNearLimit();
        assertThat(goal.judge(Map.of("a", rate(240), "tuned", rate(100), "limit", rate(250))))
                .contains(new Goal.Verdict("a / limit (the limit is under 3.0x tuned)", 0.96, "at least", 0.95, true));
        assertThat(goal.judge(Map.of("a", rate(290), "tuned", rate(100), "limit", rate(300))))
                .contains(new Goal.Verdict("a / tuned", 2.9, "at least", 3, false));
    }

    @Test
    void theFigureIsTheMedianRunAndTheLimitTheHighestCeiling() {
        Workload workload = new Workload("w", "", 3, List.of(), List.of(Goal.rate("a", 0.9, "limit")), true);
        List<Sample> runs = List.of(slept(90, 100), slept(10, 120), slept(60, 110));
        Result result = new Result(workload, Map.of("a", runs), Map.of());
        assertThat(result.figures().get("a").get(Metric.RATE)).isEqualTo(60);
        assertThat(result.figures().get("limit").get(Metric.RATE)).isEqualTo(120);
        assertThat(result.verdicts()).extracting(Goal.Verdict::measured).containsExactly(0.5);
    }

    @Test
    void tuningClimbsFromAWrongGuessToTheBestPrefetch() throws Exception {
        Map<Integer, Integer> rates = Map.of(0, 200, 1, 900, 10, 500, 100, 300, 1000, 100);
        Tuning tuning =
                new Tuning(Catalog.FAST, Tuning.LADDER, (load, setup) -> rig -> rate(rates.get(setup.prefetch())));
        tuning.prepare(null);
        assertThat(tuning.run(null).note()).isEqualTo("prefetch 1");
    }

    @Test
    void aCloseSecondWinsIfItIsFasterAtFullSize() throws Exception {
        Tuning tuning = new Tuning(Catalog.FAST, List.of(100, 1000), (load, setup) -> rig -> {
            boolean full = load.equals(Catalog.FAST);
            return rate(setup.prefetch() == 1000 ? 100 : full ? 120 : 95);
        });
        tuning.prepare(null);
        assertThat(tuning.run(null).get(Metric.RATE)).isEqualTo(120);
        assertThat(tuning.best().prefetch()).isEqualTo(100);
    }

    @Test
    void theKneeIsTheFewestConsumersNearTheBest() {
        assertThat(Sweep.advice(points(100, 200, 370, 400, 380))).startsWith("The knee is at 4 consumers: 370 ");
    }

    @Test
    void throughputThatIsStillRisingHasNoKnee() {
        assertThat(Sweep.knee(points(100, 200, 400))).isEmpty();
    }

    @Test
    void theChartIsSvgWithADotForEachFigure() throws Exception {
        String svg = SweepChart.of(new Sweep(Duration.ofMillis(5), List.of(1, 2, 4)), points(100, 200, 205));
        Document chart =
                DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new InputSource(new StringReader(svg)));
        assertThat(chart.getElementsByTagName("circle").getLength()).isEqualTo(4 * 3);
        assertThat(svg).contains("The knee is at 2 consumers").doesNotContain("NaN");
    }

    private static Sample rate(double perSecond) {
        return Sample.of(100).with(Metric.RATE, perSecond);
    }

    private static Sample slept(double perSecond, double ceiling) {
        return rate(perSecond).with(Metric.CEILING, ceiling).with(Metric.HANDLER, 1);
    }

    private static List<Sweep.Point> points(double... rates) {
        return IntStream.range(0, rates.length)
                .mapToObj(i -> new Sweep.Point(
                        1 << i,
                        rate(rates[i]).with(Metric.P50, 5).with(Metric.P99, 9).with(Metric.ROLLBACKS, 0)))
                .toList();
    }
}
