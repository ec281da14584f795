package io.drover.guarantees;

import io.drover.guarantees.Audit.Check;
import io.drover.guarantees.Network.Url;
import io.drover.guarantees.Queues.Found;
import io.drover.guarantees.Workload.Item;
import io.drover.guarantees.Workload.Kind;
import io.drover.support.FaultProxy;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.springframework.util.FileSystemUtils;

/**
 * The harness: a broker, a bad network, workers and numbered messages. A test sends, injects faults and calls
 * {@link #verify}, which makes every check. {@code -Dseed=N} repeats the messages and the order of faults of a run.
 */
final class Scenario implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 90));

    final Workload workload;
    final Blackboard board;

    private final long seed = Long.getLong("seed", new Random().nextInt(1_000_000));
    private final Random random = new Random(seed);
    private final long began = System.nanoTime();
    private final Path folder = Files.createTempDirectory("drover-guarantees");
    private final Vendor vendor;
    private final Subject subject;
    private final Url url;
    private final Broker broker;
    private final Network network;
    private final Audit audit;
    private final Deque<Worker> running = new ArrayDeque<>();
    private final List<Worker> everStarted = new ArrayList<>();
    private final Map<Fault, Integer> injected = new EnumMap<>(Fault.class);
    private String options = "";
    private String retryDelays = "20ms,50ms";
    private int workMillis = 1;
    private String stall = "";

    private interface Hosting {
        Broker start(Path store) throws Exception;
    }

    private Scenario(Vendor vendor, Subject subject, Url url, Hosting hosting) throws Exception {
        this.vendor = vendor;
        this.subject = subject;
        this.url = url;
        workload = new Workload(seed);
        audit = new Audit(workload, subject.keepsKeyOrder);
        board = new Blackboard(folder.resolve("board"));
        broker = hosting.start(folder);
        network = new Network(vendor, url, broker.port());
    }

    static Scenario of(Vendor vendor, Subject subject, Url url) throws Exception {
        return new Scenario(vendor, subject, url, vendor::startBroker);
    }

    static Scenario withKillableBroker(Vendor vendor, Subject subject, Url url) throws Exception {
        return new Scenario(vendor, subject, url, store -> new BrokerPair(vendor, store));
    }

    /** There is a broker only while a worker process runs. */
    static Scenario withBrokerInWorker(Subject subject) throws Exception {
        return new Scenario(Vendor.CLASSIC, subject, Url.TCP, store -> new HostedBroker());
    }

    /** Adds endpoint options, such as {@code &window=10}, for workers that start from now on. */
    void options(String query) {
        options = query;
    }

    void retryDelays(String two) {
        retryDelays = two;
    }

    /** Opts out of one check, for a fault under which it is not promised. */
    void tolerate(Check check) {
        audit.tolerate(check);
    }

    /** Sets the mean time that a handler takes in workers that start from now on. */
    void workMillis(int millis) {
        workMillis = millis;
    }

    FaultProxy network() {
        return network.proxy();
    }

    LocalBroker localBroker() {
        return (LocalBroker) broker;
    }

    Service startService() throws Exception {
        return startService(null);
    }

    Service startService(ConnectionFactory factory) throws Exception {
        return enlist(new Service(nextSpec(), factory));
    }

    WorkerProcess startProcess() {
        if (!(broker instanceof HostedBroker hosted)) {
            return enlist(new WorkerProcess(Service.class, nextSpec()));
        }
        network().refuse();
        WorkerProcess host = enlist(new WorkerProcess(HostedBroker.class, nextSpec()));
        hosted.movedTo(host.jvm);
        network().redirect(hosted.port());
        network().thaw();
        return host;
    }

    void killOldestWorker() {
        WorkerProcess victim = (WorkerProcess) running.remove();
        // Buried first, because a standby may take over its keys before the kill returns.
        board.bury(victim.number);
        victim.jvm.kill();
    }

    void stopOldestWorker() throws Exception {
        running.remove().stop().forEach(thread -> audit.flag(Check.LEAKED_THREAD, thread));
    }

    WorkerProcess newestProcess() {
        return (WorkerProcess) running.getLast();
    }

    /** Whether the message is known to be a dead letter. A broker that is down knows nothing. */
    boolean isDead(int id) {
        try (Queues queues = connect()) {
            return queues.holds(Queues.DEAD, id);
        } catch (JMSException e) {
            return false;
        }
    }

    void crashBroker() {
        network.replace((BrokerPair) broker);
    }

    /** Sends the next messages of the seeded mix. */
    void send(int count) throws JMSException {
        send(Stream.generate(workload::next).limit(count).toList());
    }

    /** Sends one message of each given kind, each with a key of its own. */
    void sendEach(Kind... kinds) throws JMSException {
        send(Stream.of(kinds)
                .map(kind -> workload.next(kind, workload.size() % Workload.MOST_KEYS))
                .toList());
    }

    void send(List<Item> items) throws JMSException {
        try (Queues queues = connect()) {
            queues.send(items, subject == Subject.COMPETING_IN_GROUPS);
        }
    }

    /** Injects each fault {@code rounds} times, in seeded order, each at a seeded point within a stride of messages. */
    void endure(int rounds, int stride, Fault... faults) throws Exception {
        List<Fault> plan = new ArrayList<>();
        Collections.nCopies(rounds, List.of(faults)).forEach(plan::addAll);
        Collections.shuffle(plan, random);
        for (Fault fault : plan) {
            int point = workload.size() + 1 + random.nextInt(stride / 2);
            send(stride);
            await("work reaches the point of " + fault, () -> board.started() >= point);
            // A fault proves little against an idle worker, so one that has caught up is given more.
            while (board.started() == workload.size()) {
                int sent = workload.size();
                send(Math.min(stride, 1_000));
                await("work goes on", () -> board.started() > sent);
            }
            fault.inject(this);
            injected.merge(fault, 1, Integer::sum);
        }
    }

    /** Keeps the workers supplied until a trap has sprung. */
    void feedUntil(Future<?> sprung) {
        await("the trap springs", () -> {
            if (board.started() == workload.size()) {
                send(10);
            }
            return sprung.isDone();
        });
    }

    /** Lets a fault last for a seeded time. */
    void linger() throws InterruptedException {
        Thread.sleep(50 + random.nextInt(200));
    }

    void await(String what, Callable<Boolean> condition) {
        try {
            waitFor(PATIENCE, condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("Waited in vain until " + what + ". " + this + ". " + workers(), e);
        }
    }

    /** Lets the workers finish, stops them, and fails unless every guarantee was kept. */
    Audit verify() throws Exception {
        audit(PATIENCE);
        if (!audit.clean()) {
            throw new AssertionError(this + ": " + audit + stall);
        }
        System.out.println(this + (Boolean.getBoolean("long") ? ": " + audit : ": all guarantees kept"));
        return audit;
    }

    /** Reads results until each message has one or none has come for a while, stops the workers, and reads the rest. */
    Audit audit(Duration patience) throws Exception {
        board.openGate();
        try (Queues queues = connect()) {
            Queues.Reader outputs = queues.reader(Queues.OUT);
            Queues.Reader dead = queues.reader(Queues.DEAD);
            long lastResult = System.nanoTime();
            while (audit.settled() < workload.size() && System.nanoTime() - lastResult < patience.toNanos()) {
                int before = audit.settled();
                drain(outputs, 10, audit::output);
                drain(dead, 10, audit::deadLetter);
                lastResult = audit.settled() > before ? System.nanoTime() : lastResult;
            }
            if (audit.settled() < workload.size()) {
                stall = ". Gave up waiting. " + workers();
            }
            stopWorkers();
            List<Queues.Reader> others = new ArrayList<>();
            for (String queue : Queues.OTHERS) {
                others.add(queues.reader(queue));
            }
            drain(outputs, 200, audit::output);
            drain(dead, 10, audit::deadLetter);
            for (int i = 0; i < others.size(); i++) {
                String queue = Queues.OTHERS.get(i);
                drain(others.get(i), 10, message -> audit.leftOn(queue, message));
            }
        }
        audit.conclude(board::overlapped);
        return audit;
    }

    @Override
    public String toString() {
        return "%s on %s, %s, seed %d: %,d messages, %,d runs, %d faults %s, %d s"
                .formatted(
                        subject,
                        vendor,
                        url,
                        seed,
                        workload.size(),
                        board.runs(),
                        injected.values().stream().mapToInt(Integer::intValue).sum(),
                        injected,
                        Duration.ofNanos(System.nanoTime() - began).toSeconds());
    }

    @Override
    public void close() throws Exception {
        board.openGate();
        everStarted.forEach(Worker::close);
        network.close();
        broker.close();
        FileSystemUtils.deleteRecursively(folder);
    }

    private void stopWorkers() throws Exception {
        while (!running.isEmpty()) {
            stopOldestWorker();
        }
        try {
            waitFor(Duration.ofSeconds(10), () -> network.openConnections() == 0);
        } catch (ConditionTimeoutException e) {
            audit.flag(Check.LEAKED_CONNECTION, network.openConnections() + " open");
        }
    }

    private String workers() {
        return board.started() + " messages started. Workers: "
                + running.stream().map(Worker::describe).toList();
    }

    private <W extends Worker> W enlist(W worker) {
        running.add(worker);
        everStarted.add(worker);
        return worker;
    }

    private Service.Spec nextSpec() {
        String from = subject.uri(vendor, retryDelays) + options;
        return new Service.Spec(
                vendor, network.url(), from, folder.resolve("board"), everStarted.size() + 1, workMillis);
    }

    private Queues connect() throws JMSException {
        return new Queues(vendor.factory("tcp://127.0.0.1:" + broker.port()));
    }

    private static void drain(Queues.Reader reader, long pauseMillis, Consumer<Found> sink) throws JMSException {
        for (List<Found> batch = reader.take(pauseMillis); !batch.isEmpty(); batch = reader.take(pauseMillis)) {
            batch.forEach(sink);
        }
    }

    private static void waitFor(Duration patience, Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(2))
                .atMost(patience)
                .until(condition);
    }
}
