package io.drover.delivery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PacerTest {
    @Property(seed = "20270102", tries = 100)
    void lateWakeUpsNeitherLowerNorRaiseTheRate(@ForAll long seed, @ForAll @IntRange(min = 1, max = 2_000) int rate) {
        AtomicLong now = new AtomicLong(seed);
        Random random = new Random(seed);
        Pacer pacer = new Pacer(now::get);
        pacer.limit(rate);
        long start = now.get();
        int started = 0;
        while (now.get() - start < SECONDS.toNanos(100)) {
            long wait = pacer.reserve();
            now.addAndGet(wait == 0 ? 0 : wait + random.nextInt(5_000_000));
            started++;
        }
        assertThat(started).isBetween(rate * 99, rate * 101 + 1);
    }

    @Test
    void aQuietSpellEarnsNoBurst() {
        AtomicLong now = new AtomicLong();
        Pacer pacer = new Pacer(now::get);
        pacer.limit(10);
        now.set(SECONDS.toNanos(3_600));

        assertThat(pacer.reserve()).isZero();
        assertThat(pacer.reserve()).isEqualTo(MILLISECONDS.toNanos(100) - Pacer.SLACK);
    }
}
