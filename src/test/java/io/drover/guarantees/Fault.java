package io.drover.guarantees;

import io.drover.guarantees.Workload.Kind;
import java.util.concurrent.Future;

/** What can go wrong. Each fault returns when it is over and the worker is free to recover. */
enum Fault {
    KILL_WORKER,
    /** The broker has the acknowledgements and sends of a transaction, and never gets its commit. */
    KILL_WORKER_BEFORE_COMMIT,
    /** With a {@code failover:} URL, the standby takes over at the URL's other address. */
    KILL_BROKER,
    CUT,
    CUT_BEFORE_COMMIT,
    CUT_BETWEEN_COMMIT_AND_ANSWER,
    FREEZE,
    FREEZE_THEN_CUT,
    OUTAGE,
    FULL_BROKER,
    REFUSED_OUTPUT,
    REFUSED_RETRY_COPY,
    REFUSED_DEAD_LETTER;

    static final Fault[] NETWORK = {
        CUT, CUT_BEFORE_COMMIT, CUT_BETWEEN_COMMIT_AND_ANSWER, FREEZE, FREEZE_THEN_CUT, OUTAGE
    };

    void inject(Scenario scenario) throws Exception {
        switch (this) {
            case KILL_WORKER, KILL_WORKER_BEFORE_COMMIT -> killWorker(scenario);
            case KILL_BROKER -> scenario.crashBroker();
            case CUT -> scenario.network().cut();
            case CUT_BEFORE_COMMIT -> scenario.feedUntil(scenario.network().cutBeforeNextCommit());
            case CUT_BETWEEN_COMMIT_AND_ANSWER ->
                scenario.feedUntil(scenario.network().cutAfterNextCommit());
            case FREEZE, FREEZE_THEN_CUT, OUTAGE -> disconnect(scenario);
            case FULL_BROKER -> fill(scenario);
            case REFUSED_OUTPUT -> refuse(scenario, Queues.OUT);
            case REFUSED_RETRY_COPY -> refuse(scenario, "RETRY.20ms." + Queues.IN);
            case REFUSED_DEAD_LETTER -> refuse(scenario, Queues.DEAD);
        }
    }

    private void killWorker(Scenario scenario) {
        if (this == KILL_WORKER_BEFORE_COMMIT) {
            scenario.feedUntil(scenario.network().freezeAtNextCommit());
        }
        scenario.killOldestWorker();
        scenario.network().thaw();
        scenario.startProcess();
    }

    private void disconnect(Scenario scenario) throws InterruptedException {
        if (this == OUTAGE) {
            scenario.network().refuse();
        } else {
            scenario.network().freeze();
        }
        scenario.linger();
        if (this == FREEZE_THEN_CUT) {
            scenario.network().cut();
        }
        scenario.network().thaw();
    }

    private static void fill(Scenario scenario) throws Exception {
        // A full broker blocks the suite's own sends too, so the work is queued first, behind a frozen network.
        scenario.network().freeze();
        scenario.send(300);
        Future<?> felt = scenario.localBroker().fill(Queues.OUT);
        scenario.network().thaw();
        suffer(scenario, felt);
    }

    private static void refuse(Scenario scenario, String queue) throws Exception {
        Future<?> felt = scenario.localBroker().refuseSendsTo(queue);
        scenario.sendEach(Kind.HEALTHY, queue.equals(Queues.OUT) ? Kind.HEALTHY : Kind.BAD, Kind.HEALTHY);
        suffer(scenario, felt);
    }

    private static void suffer(Scenario scenario, Future<?> felt) throws Exception {
        scenario.await("the fault is felt", felt::isDone);
        scenario.linger();
        scenario.localBroker().heal();
    }
}
