package io.drover.competing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PoliciesTest {
    private static final long BUDGET = 8 << 20;
    private static final long PERIOD = MILLISECONDS.toNanos(200);

    private final AtomicLong now = new AtomicLong();

    @Property(seed = "20270102", tries = 200)
    void aSlowMessageAlwaysEndsPrefetchingWhateverCameBefore(
            @ForAll @Size(max = 300) List<@LongRange(max = 80_000_000) Long> before) {
        PrefetchPolicy policy = new PrefetchPolicy();
        before.forEach(nanos -> policy.record(nanos, 1_000));
        policy.record(PrefetchPolicy.SLOW, 1_000);

        assertThat(policy.target(BUDGET)).isEqualTo(1);
        assertThat(policy.hoards(1)).isTrue();
    }

    @Property(seed = "20270102", tries = 200)
    void steadyWorkIsFetchedAtMostAMomentAheadAndWithinTheByteBudget(
            @ForAll @LongRange(min = 1_000, max = 200_000_000) long nanos,
            @ForAll @IntRange(min = 1, max = 20_000_000) int bytes) {
        PrefetchPolicy policy = new PrefetchPolicy();
        IntStream.range(0, 200).forEach(count -> policy.record(nanos, bytes));
        int target = policy.target(BUDGET);

        assertThat(target == 1 || target * nanos <= MILLISECONDS.toNanos(40)).isTrue();
        assertThat(target == 1 || (long) target * bytes <= BUDGET).isTrue();
    }

    @Test
    void fastWorkEarnsTheLargestPrefetchAndModerateWorkGivesItBack() {
        PrefetchPolicy policy = new PrefetchPolicy();
        assertThat(policy.target(BUDGET)).isEqualTo(1);
        IntStream.range(0, 1_000).forEach(count -> policy.record(20_000, 1_000));
        assertThat(policy.target(BUDGET)).isEqualTo(PrefetchPolicy.MOST);
        assertThat(policy.hoards(PrefetchPolicy.MOST)).isFalse();

        policy.record(MILLISECONDS.toNanos(30), 1_000);
        assertThat(policy.hoards(PrefetchPolicy.MOST)).isTrue();
    }

    @Property(seed = "20270102", tries = 200)
    void aGroupEndsAtItsSizeOrItsTime(
            @ForAll @IntRange(min = 1, max = 600) int batch, @ForAll @IntRange(min = 1, max = 600) int prefetch) {
        CommitPolicy policy = new CommitPolicy(batch, now::get);
        policy.open(0);
        assertThat(policy.due(Math.min(batch, prefetch), prefetch, false)).isTrue();
        assertThat(policy.due(1, prefetch, false)).isEqualTo(batch == 1 || prefetch < 4);
        now.addAndGet(CommitPolicy.USUAL_GROUP);
        assertThat(policy.due(1, prefetch, false)).isTrue();
        // Behind an unanswered commit, only commitBatch ends it.
        assertThat(policy.due(batch - 1, prefetch, true)).isFalse();
        assertThat(policy.due(batch, prefetch, true)).isTrue();
    }

    @Property(seed = "20270102", tries = 200)
    void aGroupLastsLongerOnlyBehindABacklogAndNeverPastItsLimit(
            @ForAll @LongRange(min = -1_000_000_000, max = 2_000_000_000) long queued) {
        CommitPolicy policy = new CommitPolicy(100, now::get);
        policy.open(queued);
        now.addAndGet(CommitPolicy.USUAL_GROUP);
        assertThat(policy.due(1, 100, false)).isEqualTo(queued / 10 <= CommitPolicy.USUAL_GROUP);
        now.addAndGet(CommitPolicy.LONGEST_GROUP - CommitPolicy.USUAL_GROUP);
        assertThat(policy.due(1, 100, false)).isTrue();
    }

    /** Returns the consumer count after each period. */
    private List<Integer> scale(
            ScalingPolicy policy, int from, int max, int periods, double busyShare, IntToDoubleFunction rate) {
        List<Integer> counts = new ArrayList<>();
        int consumers = from;
        for (int period = 0; period < periods; period++) {
            now.addAndGet(PERIOD);
            long finished = (long) (rate.applyAsDouble(consumers) / 5);
            consumers =
                    policy.next(new ScalingPolicy.Sample(consumers, busyShare * consumers, finished, PERIOD), 1, max);
            counts.add(consumers);
        }
        return counts;
    }

    @Property(seed = "20270102", tries = 100)
    void workThatScalesReachesTheMaximumAndQuietTheMinimum(
            @ForAll @IntRange(min = 1, max = 512) int max, @ForAll @IntRange(max = 2_000) int eachASecond) {
        ScalingPolicy policy = new ScalingPolicy(now::get);

        assertThat(scale(policy, 1, max, 12, 1, consumers -> consumers * (double) eachASecond))
                .isSorted()
                .endsWith(max);
        assertThat(scale(policy, max, max, 30, 0, consumers -> 0)).endsWith(1);
    }

    @Test
    void consumersThatDoNotRaiseThroughputAreTakenBack() {
        List<Integer> counts =
                scale(new ScalingPolicy(now::get), 1, 64, 40, 1, consumers -> 1_000.0 * Math.min(4, consumers));

        assertThat(counts).allMatch(count -> count <= 8).endsWith(4);
    }
}
