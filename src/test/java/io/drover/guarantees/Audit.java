package io.drover.guarantees;

import io.drover.guarantees.Queues.Found;
import io.drover.guarantees.Workload.Item;
import io.drover.guarantees.Workload.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares what was sent with what was found, and names what broke each guarantee. */
final class Audit {
    enum Check {
        LOST,
        LEFT_BEHIND,
        REPEATED,
        OUTPUT_OF_FAILED_ATTEMPT,
        OUT_OF_KEY_ORDER,
        OVERLAPPED,
        HEALTHY_DEAD_LETTER,
        WRONG_ATTEMPT_COUNT,
        LEAKED_THREAD,
        LEAKED_CONNECTION
    }

    private final Workload workload;
    private final boolean keyed;
    private final Map<Check, List<String>> findings = new EnumMap<>(Check.class);
    private final Map<Integer, Integer> lastOfKey = new HashMap<>();
    private final EnumSet<Check> tolerated = EnumSet.noneOf(Check.class);
    private final BitSet settled = new BitSet();
    private final BitSet leftBehind = new BitSet();
    private final TreeSet<Integer> workers = new TreeSet<>();
    private final Map<Integer, String> causes = new HashMap<>();
    private int settledCount;

    Audit(Workload workload, boolean keyed) {
        this.workload = workload;
        this.keyed = keyed;
    }

    /** Takes the next message of the output queue. */
    void output(Found output) {
        Item item = workload.get(output.id());
        workers.add(output.worker());
        if (item.kind().doomed() || (output.attempt() > 0 && output.attempt() < item.kind().lastAttempt)) {
            flag(Check.OUTPUT_OF_FAILED_ATTEMPT, item.id() + " (attempt " + output.attempt() + ")");
            return;
        }
        if (output.attempt() > item.kind().lastAttempt) {
            flag(Check.WRONG_ATTEMPT_COUNT, item.id() + " (" + item.kind() + ", attempt " + output.attempt() + ")");
        }
        if (settle(item) && keyed) {
            int last = lastOfKey.merge(item.key(), item.id(), Math::max);
            if (last > item.id()) {
                flag(Check.OUT_OF_KEY_ORDER, item.id() + " (key " + item.key() + ", after " + last + ")");
            }
        }
    }

    void deadLetter(Found letter) {
        Item item = workload.get(letter.id());
        settle(item);
        causes.put(item.id(), letter.error());
        if (!item.kind().doomed()) {
            flag(Check.HEALTHY_DEAD_LETTER, item.id() + " (" + letter.error() + ")");
        } else if (item.kind() == Kind.BAD && letter.attempt() != Kind.BAD.lastAttempt) {
            flag(Check.WRONG_ATTEMPT_COUNT, item.id() + " (dead after attempt " + letter.attempt() + ")");
        }
    }

    void leftOn(String queue, Found message) {
        leftBehind.set(message.id());
        flag(Check.LEFT_BEHIND, message.id() + " (on " + queue + ")");
    }

    /** Adds the findings that can be made only when every queue has been read. */
    void conclude(IntPredicate overlapped) {
        for (int id = 0; id < workload.size(); id++) {
            if (!settled.get(id) && !leftBehind.get(id)) {
                flag(Check.LOST, Integer.toString(id));
            }
            if (keyed && overlapped.test(id)) {
                flag(Check.OVERLAPPED, id + " (key " + workload.get(id).key() + ")");
            }
        }
    }

    void flag(Check check, String culprit) {
        if (!tolerated.contains(check)) {
            findings.computeIfAbsent(check, unused -> new ArrayList<>()).add(culprit);
        }
    }

    void tolerate(Check check) {
        tolerated.add(check);
    }

    int settled() {
        return settledCount;
    }

    boolean clean() {
        return findings.isEmpty();
    }

    List<String> culprits(Check check) {
        return findings.getOrDefault(check, List.of());
    }

    /** Returns the numbers of the workers that committed an output. */
    List<Integer> workers() {
        return List.copyOf(workers);
    }

    String causeOfDeath(int id) {
        return causes.get(id);
    }

    @Override
    public String toString() {
        return Stream.of(Check.values()).map(this::describe).collect(Collectors.joining(", "));
    }

    private String describe(Check check) {
        List<String> culprits = culprits(check);
        String count = culprits.size() + " " + check;
        return culprits.isEmpty() ? count : count + " " + culprits.subList(0, Math.min(20, culprits.size()));
    }

    private boolean settle(Item item) {
        if (settled.get(item.id())) {
            flag(Check.REPEATED, Integer.toString(item.id()));
            return false;
        }
        settled.set(item.id());
        settledCount++;
        return true;
    }
}
