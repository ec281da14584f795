package io.drover.app.bench;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;

/**
 * The one handler that every contender calls. It notes what happened in arrays with a slot for each message, so that
 * threads share no lock and no counter; {@link #summary} adds them up once the consumers have stopped.
 */
final class Handler implements Processor {
    private final Load load;
    private final long created = Time.now();
    private final byte[] attempts;
    private final int[] threadIds;
    private final int[] startMicros;
    private final int[] spentMicros;
    // A phased handler changes its pace whichever messages come, so only it has to count them.
    private final AtomicInteger begun = new AtomicInteger();
    private final int[] turns;

    /**
     * @param firstStart when the first attempt began, by {@link Time}
     * @param handled messages that succeeded exactly once
     * @param byThread messages that each thread finished
     * @param busyNanos time in the handler, over all threads
     * @param hottestKeyNanos time in the handler for the key that needed most
     * @param phaseRates messages a second in each phase of phased work, otherwise empty
     */
    record Summary(
            long firstStart,
            int handled,
            List<Integer> byThread,
            long busyNanos,
            long hottestKeyNanos,
            List<Double> phaseRates) {}

    /** Has no stack trace, as filling one in would be measured. */
    private static final class PlannedFailure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        PlannedFailure() {
            super("planned failure", null, false, false);
        }
    }

    Handler(Load load) {
        this.load = load;
        attempts = new byte[load.messages()];
        threadIds = new int[load.messages()];
        startMicros = new int[load.messages()];
        spentMicros = new int[load.messages()];
        turns = new int[load.messages()];
    }

    @Override
    public void process(Exchange exchange) throws InterruptedException {
        handle(Objects.requireNonNull(exchange.getMessage().getHeader(Load.NUMBER_PROPERTY, Integer.class)));
    }

    void handle(int number) throws InterruptedException {
        long start = Time.now();
        boolean first = attempts[number]++ == 0;
        if (first) {
            startMicros[number] = (int) ((start - created) / 1000);
        }
        turns[number] = load.work().shape() == Work.Shape.PHASED ? begun.getAndIncrement() : number;
        int micros = load.work().microsFor(turns[number], load.messages());
        if (micros > 0) {
            Time.sleepUntil(start + micros * 1000L);
            spentMicros[number] += (int) ((Time.now() - start) / 1000);
        }
        if (first && load.work().failsOnce(number)) {
            throw new PlannedFailure();
        }
        threadIds[number] = (int) Thread.currentThread().getId();
    }

    Summary summary() {
        Map<Integer, Integer> byThread = new HashMap<>();
        started().forEach(number -> byThread.merge(threadIds[number], 1, Integer::sum));
        long firstMicros = started().map(number -> startMicros[number]).min().orElse(Integer.MAX_VALUE);
        long handled = started()
                .filter(number -> attempts[number] == (load.work().failsOnce(number) ? 2 : 1))
                .count();
        return new Summary(
                created + firstMicros * 1000,
                (int) handled,
                List.copyOf(byThread.values()),
                Arrays.stream(spentMicros).asLongStream().sum() * 1000,
                hottestKeyMicros() * 1000,
                load.work().shape() == Work.Shape.PHASED ? List.of(rateOf(0), rateOf(1), rateOf(2)) : List.of());
    }

    private IntStream started() {
        return IntStream.range(0, attempts.length).filter(number -> attempts[number] != 0);
    }

    private long hottestKeyMicros() {
        long[] byKey = new long[load.keys()];
        int[] keys = load.keyOfEach();
        for (int number = 0; number < keys.length; number++) {
            byKey[keys[number]] += spentMicros[number];
        }
        return Arrays.stream(byKey).max().orElse(0);
    }

    private double rateOf(int phase) {
        LongSummaryStatistics moments = new LongSummaryStatistics();
        started()
                .filter(number -> Work.phaseOf(turns[number], attempts.length) == phase)
                .forEach(number -> {
                    moments.accept(startMicros[number]);
                    moments.accept((long) startMicros[number] + spentMicros[number]);
                });
        return Time.perSecond(moments.getCount() / 2, (moments.getMax() - moments.getMin()) * 1000);
    }
}
