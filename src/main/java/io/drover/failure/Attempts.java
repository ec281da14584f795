package io.drover.failure;

import io.drover.DeadLetterException;
import io.drover.delivery.Delivery;
import io.drover.delivery.Envelope;
import io.drover.delivery.Outcome;
import io.drover.delivery.TimeLimit;
import io.drover.observe.Counters;
import io.drover.observe.Lane;
import io.drover.provider.Output;
import io.drover.provider.Subscription;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.text.ParseException;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.TypeConversionException;
import org.apache.camel.ValidationException;

/** Makes an attempt on a message and decides what becomes of it. Both patterns call this, from many threads. */
public final class Attempts {
    /** Long enough for a round of probes to try other keys first. */
    private static final Duration AFTER_PROBE_IN_PLACE = Duration.ofSeconds(1);

    private final Delivery delivery;
    private final TimeLimit timeLimit;
    private final CrashGuard crashGuard;
    private final RetryDelays delays;
    private final Copies copies;
    private final Settlement settlement;
    private final Gate gate;
    private final Counters counters;
    private final FailureLog log;
    // A message that retries in place can't carry its count, so the count outlives its connection here.
    private final Recent<Integer> attemptsInPlace = new Recent<>();

    /**
     * The circumstances of an attempt.
     *
     * @param ordered whether the message must keep its place, and so retries in place
     * @param probe whether this is the breaker's probe
     */
    public record Turn(Envelope envelope, Subscription subscription, boolean ordered, boolean probe) {}

    public Attempts(RouteParts parts, Delivery delivery, TimeLimit timeLimit, RetryDelays delays, Copies copies) {
        this.delivery = delivery;
        this.timeLimit = timeLimit;
        this.crashGuard = new CrashGuard(parts);
        this.delays = delays;
        this.copies = copies;
        this.settlement = parts.settlement();
        this.gate = parts.gate();
        this.counters = parts.counters();
        this.log = new FailureLog(parts.routeId());
    }

    public Verdict make(Turn turn, Lane lane) throws JMSException {
        Envelope envelope = turn.envelope();
        int attempt = Objects.requireNonNullElse(attemptsInPlace.get(envelope.brokerId()), envelope.attempt());
        Throwable refusal = settlement.takeRefusal(envelope);
        Outcome outcome;
        lane.begin(envelope.id());
        try {
            outcome = refusal == null ? run(turn, attempt) : new Outcome.Failed(refusal);
        } finally {
            lane.end();
        }
        if (isVoid(turn, outcome)) {
            counters.add(Counters.Count.WASTED, 1);
            return new Verdict.Voided();
        }
        if (outcome instanceof Outcome.Failed failed) {
            return afterFailure(turn, attempt, refusal != null, failed.cause());
        }
        attemptsInPlace.remove(envelope.brokerId());
        Verdict.Settle done = settle(turn, Verdict.Kind.COMPLETED, ((Outcome.Done) outcome).outputs());
        gate.handled();
        // A careful settlement may yet be refused, so it is accepted only when it commits.
        if (!done.careful()) {
            gate.accepted(turn.probe());
        }
        return done;
    }

    /** Dead-letters a message that must not run at all. */
    public Verdict.Settle reject(Turn turn, DeadLetterException cause) throws JMSException {
        return deadLetter(turn, turn.envelope().attempt(), cause);
    }

    private Outcome run(Turn turn, int attempt) throws JMSException {
        Envelope envelope = turn.envelope();
        if (envelope.expiresWithin(0)) {
            return new Outcome.Failed(new DeadLetterException("the message expired while it waited its turn"));
        }
        Session session = turn.subscription().session();
        return crashGuard.run(
                envelope,
                turn.subscription().link(),
                () -> timeLimit.run(envelope, turn.ordered(), () -> delivery.run(envelope, attempt, session)));
    }

    private boolean isVoid(Turn turn, Outcome outcome) {
        if (gate.has(Gate.Reason.ABORTED) || !turn.subscription().link().healthy()) {
            return true;
        }
        return outcome instanceof Outcome.Failed failed
                && Copies.chain(failed.cause()).stream().anyMatch(Attempts::isCamelNotRunning);
    }

    /** Camel rejects exchanges in this way while a route that they need has not started or has stopped. */
    private static boolean isCamelNotRunning(Throwable failure) {
        return failure.getClass() == RejectedExecutionException.class
                && Arrays.stream(failure.getStackTrace())
                        .limit(1)
                        .anyMatch(frame -> frame.getClassName().startsWith("org.apache.camel."));
    }

    private Verdict afterFailure(Turn turn, int attempt, boolean refusal, Throwable cause) throws JMSException {
        Envelope envelope = turn.envelope();
        List<Throwable> chain = Copies.chain(cause);
        if (chain.stream().anyMatch(DeadLetterException.class::isInstance)) {
            return deadLetter(turn, attempt, cause);
        }
        // A probe can't get past a message that keeps its place. One whose data is at fault has to use up its retries.
        boolean charged = !gate.failed(envelope.id(), turn.probe(), refusal, cause)
                || (turn.ordered() && chain.stream().anyMatch(Attempts::blamesTheData));
        Optional<Duration> delay =
                charged ? delays.after(attempt) : Optional.of(turn.ordered() ? AFTER_PROBE_IN_PLACE : delays.parking());
        if (delay.isEmpty() || envelope.expiresWithin(delay.get().toMillis())) {
            return deadLetter(turn, attempt, cause);
        }
        int next = charged ? attempt + 1 : attempt;
        log.failed(
                envelope,
                attempt,
                cause,
                "it retries in " + RetryDelays.label(delay.get()) + (charged ? "" : ", uncharged"));
        if (turn.ordered()) {
            attemptsInPlace.put(envelope.brokerId(), next);
            counters.add(Counters.Count.RETRIES, 1);
            return new Verdict.Again(delay.get());
        }
        return settle(
                turn,
                Verdict.Kind.RETRY,
                List.of(copies.retry(
                        envelope, next, delay.get(), turn.subscription().session())));
    }

    private static boolean blamesTheData(Throwable failure) {
        return failure instanceof IllegalArgumentException
                || failure instanceof ArithmeticException
                || failure instanceof DateTimeException
                || failure instanceof ParseException
                || failure instanceof ValidationException
                || failure instanceof TypeConversionException
                || failure instanceof InvalidPayloadException
                || failure.getClass().getName().contains(".jackson.");
    }

    private Verdict.Settle deadLetter(Turn turn, int attempt, Throwable cause) throws JMSException {
        Envelope envelope = turn.envelope();
        Session session = turn.subscription().session();
        attemptsInPlace.remove(envelope.brokerId());
        log.failed(envelope, attempt, cause, "it goes to the dead-letter queue");
        List<Output> outputs = new ArrayList<>();
        delivery.failureReply(envelope, cause, session).ifPresent(outputs::add);
        outputs.add(copies.deadLetter(envelope, attempt, cause, session));
        return settle(turn, Verdict.Kind.DEAD_LETTER, outputs);
    }

    private Verdict.Settle settle(Turn turn, Verdict.Kind kind, List<Output> outputs) {
        return new Verdict.Settle(turn.envelope(), kind, outputs, settlement.needsCare(turn.envelope()), turn.probe());
    }
}
