package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DroverHeaders;
import io.drover.DroverRoute;
import io.drover.RouteStatus;
import jakarta.jms.Message;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PauseAndStopTest extends OnABroker {
    private static final String OUT = "activemq:queue:out";

    private static List<String> threadsOf(String routeId) {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.contains("Drover[" + routeId + "]"))
                .toList();
    }

    @EachScheme
    void aStopFinishesStartedWorkAndReturnsTheRestUncharged(String scheme) throws Exception {
        sendNumbers(50);
        AtomicInteger started = new AtomicInteger();
        DroverRoute route = start(r -> r.from(
                        in(scheme, threads(scheme, 3) + (scheme.equals(COMPETING) ? "&prefetch=5" : "&window=15")))
                .routeId("stopping")
                .process(exchange -> {
                    started.incrementAndGet();
                    until(() -> DroverRoute.all(context).get(0).status().state() == RouteStatus.State.SUSPENDED);
                })
                .to(OUT));
        until(() -> started.get() == 3 && broker.inFlight("in") == 15);

        context.stop();

        assertThat(route.status().state()).isEqualTo(RouteStatus.State.STOPPED);
        assertThat(threadsOf("stopping")).isEmpty();
        until(() -> broker.connections() == 0);
        assertThat(broker.depth("out")).isEqualTo(3);
        assertThat(broker.browse("in"))
                .hasSize(47)
                .allSatisfy(message -> assertThat(message.getJMSRedelivered()).isFalse());
    }

    @EachScheme
    void workThatOutlastsTheDeadlineIsInterruptedAndStaysOnTheQueue(String scheme) throws Exception {
        context.getShutdownStrategy().setTimeout(1);
        broker.send("in", "order");
        CountDownLatch started = new CountDownLatch(1);
        start(r -> r.from(in(scheme, "retryDelays=none"))
                .routeId("overdue")
                .to(OUT)
                .process(exchange -> {
                    started.countDown();
                    new CountDownLatch(1).await();
                }));
        started.await();

        context.stop();

        until(() -> threadsOf("overdue").isEmpty() && broker.connections() == 0);
        assertThat(broker.bodies("in")).containsExactly("order");
        assertThat(broker.depth("out") + broker.depth("DLQ.in")).isZero();
    }

    @EachScheme
    void noReasonToPauseUndoesAnotherAndAPausedRouteHoldsNothing(String scheme) throws Exception {
        sendNumbers(1);
        DroverRoute route = start(r -> r.from(in(scheme, "retryDelays=2s"))
                .routeId("orders")
                .filter(exchange -> exchange.getMessage().getBody().equals("0"))
                .process(OnABroker::failFirstAttempt)
                .end()
                .to(OUT));
        broker.awaitDepth("RETRY.2s.in", 1);

        route.pause();
        context.getRouteController().suspendRoute("orders");
        context.getRouteController().resumeRoute("orders");
        until(() -> broker.consumers("in") + broker.consumers("RETRY.2s.in") == 0);
        assertThat(route.status().state()).isEqualTo(RouteStatus.State.PAUSED);

        context.getRouteController().suspendRoute("orders");
        route.unpause();
        broker.send("in", "later");
        assertThat(route.status().state()).isEqualTo(RouteStatus.State.SUSPENDED);
        assertThat(broker.inFlight("in")).isZero();

        context.getRouteController().resumeRoute("orders");
        assertThat(outputs(route, 2, "out")).containsExactlyInAnyOrder("0", "later");
    }

    @EachScheme
    void aTimedOutAttemptIsRetriedAndItsLateOutputsAreDiscarded(String scheme) throws Exception {
        Semaphore deaf = new Semaphore(0);
        CountDownLatch lateEnd = new CountDownLatch(1);
        broker.send("in", "order");
        DroverRoute route = start(r -> r.from(in(scheme, "processingTimeout=1s&retryDelays=10ms&" + threads(scheme, 1)))
                .setBody()
                .simple("attempt ${header.DroverAttempt}")
                .to(OUT)
                .filter(exchange -> attempt(exchange) == 1)
                .process(exchange -> {
                    deaf.acquireUninterruptibly();
                    Thread.interrupted();
                })
                .doTry()
                .to(OUT)
                .doFinally()
                .process(exchange -> lateEnd.countDown())
                .end());

        assertThat(outputs(route, 1, "out")).containsExactly("attempt 2");
        deaf.release();
        lateEnd.await();
        assertThat(broker.bodies("out")).containsExactly("attempt 2");
        assertThat(route.status().totals().timeouts()).isEqualTo(1);
    }

    @Test
    void aTimeoutInterruptsTheHandlerAndNamesWhereItWas() throws Exception {
        broker.send("in", "order");
        start(r -> r.from(in(COMPETING, "processingTimeout=1s&retryDelays=none"))
                .process(exchange -> new CountDownLatch(1).await()));

        Message dead = onlyDeadLetter();
        assertThat(dead.getStringProperty(DroverHeaders.ERROR)).contains("processingTimeout (1000 ms)");
        assertThat(dead.getStringProperty(DroverHeaders.STACK_TRACE)).contains("CountDownLatch.await");
    }

    @Test
    void aHandlerThatIgnoresItsInterruptNeverOverlapsItsKey() throws Exception {
        Semaphore deaf = new Semaphore(0);
        List<String> starts = new CopyOnWriteArrayList<>();
        sendKeyed(2, number -> "one");
        DroverRoute route =
                start(r -> r.from(in(DISPATCHER, "key=${header.account}&processingTimeout=500ms&retryDelays=1ms"))
                        .process(exchange -> {
                            starts.add(number(exchange) + "/" + attempt(exchange));
                            if (starts.size() == 1) {
                                deaf.acquireUninterruptibly();
                            }
                        })
                        .to(OUT));

        until(() -> route.status().consumers().stream()
                .anyMatch(performer -> performer.stuck() && performer.messageAgeMillis() > 1_500));
        assertThat(starts).containsExactly("0/1");
        deaf.release();
        assertThat(outputs(route, 2, "out")).containsExactly("0", "1");
    }

    @Test
    void handlersThatIgnoreInterruptsCannotMakeThreadsGrowWithoutBound() throws Exception {
        Semaphore deaf = new Semaphore(0);
        sendNumbers(100);
        DroverRoute route = start(r -> r.from(in(
                        COMPETING, "concurrentConsumers=8&processingTimeout=50ms&retryDelays=1h&breakerThreshold=off"))
                .process(exchange -> deaf.acquireUninterruptibly()));

        until(() -> route.status().consumers().stream().allMatch(consumer -> consumer.messageAgeMillis() > 1_200));
        assertThat(deaf.getQueueLength()).isEqualTo(16 + 8);
        deaf.release(1_000);
    }
}
