package io.drover.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class KeySchedulerTest {
    private record Item(String key, int number) {}

    private final AtomicLong now = new AtomicLong();
    private final KeyScheduler<Item> scheduler = new KeyScheduler<>(now::get, () -> 4);

    /** Adds, starts, finishes and retries items at random, within a window, and checks every start. */
    @Property(seed = "20270102", tries = 300)
    void keysKeepTheirOrderNeverOverlapNeverStarveAndLeaveNothingBehind(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 30) int keys,
            @ForAll @IntRange(min = 1, max = 40) int window) {
        KeyScheduler<Item> subject = new KeyScheduler<>(now::get, () -> 4);
        Random random = new Random(seed);
        Map<String, Deque<Item>> unfinished = new HashMap<>();
        List<Item> running = new ArrayList<>();
        int added = 0;
        int finished = 0;
        int moves = 0;
        while (finished < 400) {
            now.incrementAndGet();
            int move = random.nextInt(3);
            if (move == 0 && added < 400 && added - finished < window) {
                Item item = new Item("k" + (int) (keys * Math.pow(random.nextDouble(), 3)), added);
                unfinished
                        .computeIfAbsent(item.key(), key -> new ArrayDeque<>())
                        .add(item);
                subject.add(item.key(), item, added++);
            } else if (move == 1 && subject.hasReady()) {
                Item item = subject.next();
                assertThat(item).isEqualTo(unfinished.get(item.key()).getFirst());
                assertThat(running).noneMatch(other -> other.key().equals(item.key()));
                running.add(item);
            } else if (move == 2 && !running.isEmpty()) {
                Item item = running.remove(random.nextInt(running.size()));
                if (random.nextInt(5) == 0) {
                    subject.again(item.key(), item, item.number(), random.nextInt(50));
                } else {
                    unfinished.get(item.key()).removeFirst();
                    subject.done(item.key());
                    finished++;
                }
            }
            assertThat(subject.keys()).isLessThanOrEqualTo(added - finished);
            assertThat(++moves).as("moves without finishing").isLessThan(1_000_000);
        }
        assertThat(subject.keys()).isZero();
    }

    @Property(seed = "20270102", tries = 50)
    void aKeyThatIsAlwaysBusierDelaysAQuietOneOnlySoLong(@ForAll @IntRange(min = 1, max = 200) int backlog) {
        KeyScheduler<Item> subject = new KeyScheduler<>(now::get, () -> 4);
        subject.add("quiet", new Item("quiet", 0), 0);
        int position = 1;
        while (position <= backlog) {
            subject.add("hot", new Item("hot", position), position++);
        }
        int passed = 0;
        while (subject.next().key().equals("hot")) {
            subject.add("hot", new Item("hot", position), position++);
            subject.done("hot");
            assertThat(++passed).isLessThanOrEqualTo(4 * backlog);
        }
    }

    @Test
    void theLongestBacklogGoesFirst() {
        scheduler.add("a", new Item("a", 0), 0);
        scheduler.add("b", new Item("b", 1), 1);
        scheduler.add("b", new Item("b", 2), 2);

        assertThat(scheduler.next()).isEqualTo(new Item("b", 1));
        assertThat(scheduler.next()).isEqualTo(new Item("a", 0));
        assertThat(scheduler.next()).isNull();
    }

    @Test
    void aRetryIsOfferedWhenItIsDueAndNoSooner() {
        scheduler.add("a", new Item("a", 0), 0);
        scheduler.again("a", scheduler.next(), 0, 100);
        now.set(99);
        assertThat(scheduler.next()).isNull();
        assertThat(scheduler.nanosToNextDue()).isEqualTo(1);
        now.set(100);
        assertThat(scheduler.next()).isEqualTo(new Item("a", 0));
    }

    @Test
    void aKeyThatWasRunningStaysBusyThroughAClear() {
        scheduler.add("a", new Item("a", 0), 0);
        scheduler.add("a", new Item("a", 1), 1);
        scheduler.next();
        scheduler.clear();
        scheduler.add("a", new Item("a", 0), 0);

        assertThat(scheduler.next()).isNull();
        scheduler.done("a");
        assertThat(scheduler.next()).isEqualTo(new Item("a", 0));
    }
}
