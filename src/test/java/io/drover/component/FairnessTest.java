package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.DroverRoute;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FairnessTest extends OnABroker {
    @Test
    void aBusyConsumerHoldsOnlyItsSlowMessage() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        sendNumbers(50);
        DroverRoute route =
                start(r -> r.from(in(COMPETING, "concurrentConsumers=3")).process(exchange -> release.await()));

        until(() -> route.status().consumers().stream()
                .noneMatch(consumer -> consumer.messageId().isEmpty()));
        assertThat(broker.inFlight("in")).isEqualTo(3);
        release.countDown();
        broker.awaitDepth("in", 0);
    }

    @Test
    void whenFastWorkTurnsSlowTheBufferWaitsForOneMessageAndGoesBackUncharged() throws Exception {
        Semaphore slow = new Semaphore(0);
        AtomicInteger redelivered = new AtomicInteger();
        sendNumbers(3_000);
        DroverRoute route = start(r -> r.from(in(COMPETING, ""))
                .process(exchange -> {
                    redelivered.addAndGet(exchange.isExternalRedelivered() ? 1 : 0);
                    if (number(exchange) == 1_500 || number(exchange) == 1_501) {
                        slow.acquire();
                    }
                })
                .to("activemq:queue:out"));

        until(() -> route.status().consumers().get(0).messageAgeMillis() > 100 && slow.hasQueuedThreads());
        slow.release();
        until(() -> route.status().totals().completed() == 1_501 && slow.hasQueuedThreads());
        until(() -> broker.inFlight("in") == 1);
        slow.release();

        assertThat(outputs(route, 3_000, "out")).isEqualTo(numbers(3_000));
        assertThat(redelivered).hasValue(0);
    }

    @Test
    void aConsumerThatFetchesBeforeItsCommitStillHoldsOnlyTheMessageInHand() throws Exception {
        Semaphore turns = new Semaphore(0);
        sendNumbers(10);
        DroverRoute route = start(r ->
                r.from(in(COMPETING, "")).process(exchange -> turns.acquire()).to("activemq:queue:out"));

        for (int done = 0; done < 10; done++) {
            long committed = done;
            until(() -> route.status().totals().completed() == committed
                    && route.status().consumers().get(0).messageAgeMillis() > 60);
            assertThat(broker.inFlight("in")).isEqualTo(1);
            turns.release();
        }

        assertThat(outputs(route, 10, "out")).isEqualTo(numbers(10));
    }

    @Test
    void aPinnedPrefetchAndOneConnectionAreKept() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        sendNumbers(100);
        start(r -> r.from(in(COMPETING, "concurrentConsumers=3&connections=1&prefetch=7"))
                .process(exchange -> release.await()));

        until(() -> broker.inFlight("in") == 21 && broker.connections() == 1);
        release.countDown();
        broker.awaitDepth("in", 0);
    }

    @Test
    void consumersGrowOnABurstAndTheirThreadsEndWhenItIsOver() throws Exception {
        sendNumbers(1_500);
        DroverRoute route = start(r -> r.from(in(COMPETING, "concurrentConsumers=1&maxConcurrentConsumers=16"))
                .routeId("elastic")
                .delay(50)
                .to("log:done?level=OFF"));

        until(() -> route.status().consumers().size() == 16);
        route.scale(1, 64);
        broker.awaitDepth("in", 0);
        until(() -> Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> thread.getName().contains("[elastic] consumer"))
                        .count()
                == 1);
        until(() -> broker.connections() == 1);
    }

    @EachScheme
    void scalingALiveRouteChangesItsThreads(String scheme) throws Exception {
        DroverRoute route = start(r -> r.from(in(scheme, threads(scheme, 2))).to("activemq:queue:out"));
        route.scale(6, 6);
        until(() -> route.status().consumers().size() == 6);
        sendNumbers(500);
        route.scale(1, 1);

        until(() -> route.status().consumers().size() == 1);
        assertThat(outputs(route, 500, "out")).containsExactlyInAnyOrderElementsOf(numbers(500));
        assertThatThrownBy(() -> route.scale(0, 3)).hasMessageContaining("from 1 to 10000");
    }

    @EachScheme
    void aRateLimitIsNeverExceededAndReservesNoBacklog(String scheme) throws Exception {
        sendNumbers(100);
        List<Long> starts = new CopyOnWriteArrayList<>();
        DroverRoute route = start(r -> r.from(in(scheme, "maxRate=10&" + threads(scheme, 8)))
                .process(exchange -> starts.add(System.nanoTime())));

        until(() -> starts.size() >= 10);
        until(() -> broker.inFlight("in") <= 2);
        until(() -> starts.size() >= 21);
        assertThat(Duration.ofNanos(starts.get(20) - starts.get(0))).isGreaterThan(Duration.ofMillis(1_500));

        route.limitRate(0);
        broker.awaitDepth("in", 0);
    }
}
