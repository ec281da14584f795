package io.drover.competing;

import io.drover.failure.Gate;
import io.drover.failure.RouteParts;
import io.drover.failure.Transaction;
import io.drover.observe.Lane;
import io.drover.provider.Subscription;
import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/** One competing consumer: subscribes whenever the route may work. All but the volatile fields belong to its thread. */
final class Worker {
    private final Lane lane;
    private final CompetingIntake pool;
    private final RouteParts parts;
    private final Gate gate;
    private final PrefetchPolicy prefetchPolicy = new PrefetchPolicy();
    private final BusyClock busy = new BusyClock();
    private volatile boolean retired;
    private volatile @Nullable Shift current;

    Worker(Lane lane, CompetingIntake pool) {
        this.lane = lane;
        this.pool = pool;
        this.parts = pool.parts();
        this.gate = parts.gate();
    }

    Lane lane() {
        return lane;
    }

    PrefetchPolicy prefetchPolicy() {
        return prefetchPolicy;
    }

    BusyClock busy() {
        return busy;
    }

    void retire() {
        retired = true;
    }

    boolean retired() {
        return retired;
    }

    int unsettled() {
        Shift shift = current;
        return shift == null ? 0 : shift.unsettled();
    }

    int held() {
        Shift shift = current;
        return shift == null ? 0 : shift.unsettled() + shift.subscription().buffered();
    }

    /** Stops the flow to this consumer, if it is about to give its messages back. */
    void halt() {
        Shift shift = current;
        Subscription subscription = shift == null ? null : shift.subscription();
        if (subscription != null && !subscription.halted()) {
            try {
                subscription.halt();
            } catch (JMSException e) {
                subscription.link().fail(e);
            }
        }
    }

    void run() {
        gate.persist(() -> !retired, () -> {
            long seen = gate.version();
            Gate.Access access = gate.access();
            if (access == Gate.Access.OPEN) {
                return serve(access);
            }
            if (access == Gate.Access.PROBE && gate.claimProbe()) {
                try {
                    return serve(access);
                } finally {
                    gate.releaseProbe();
                }
            }
            gate.await(
                    () -> gate.version() != seen || gate.access() != access || gate.stopping() || retired,
                    Long.MAX_VALUE);
            return true;
        });
    }

    private boolean serve(Gate.Access access) {
        return parts.links().use(lane.id() - 1, link -> {
            try (Subscription subscription = link.subscribe(parts.source(), pool.sparse() ? 0 : 1);
                    Transaction transaction = parts.settlement().on(subscription)) {
                Shift shift = new Shift(this, pool, transaction, access);
                current = shift;
                parts.links().subscribed();
                shift.work();
                if (subscription.pinned() && !retired && gate.access() != Gate.Access.OPEN) {
                    pool.haltAll();
                }
            } finally {
                current = null;
                busy.set(false);
            }
        });
    }
}
