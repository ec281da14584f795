package io.drover.app.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The options that say what to measure, checked and turned into workloads. */
@SuppressWarnings("NullAway.Init") // picocli sets the spec.
final class Selection {
    private static final int MOST_MESSAGES = 10_000_000;
    private static final List<Integer> SWEEP_COUNTS = List.of(1, 2, 4, 8, 16, 32, 64, 128, 256);
    private static final int SWEEP_MILLIS = 5;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Parameters(
            paramLabel = "WORKLOAD",
            split = ",",
            description = "Workloads or groups from --list, or \"all\". Default: fast, uneven, slow, keyed, failing.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--contenders",
            paramLabel = "NAME",
            split = ",",
            description = "Some of competing, dispatcher, stock, tuned and limit. Default: all.")
    private Set<Contender> contenders = EnumSet.allOf(Contender.class);

    @Option(
            names = "--dsl",
            paramLabel = "NAME",
            split = ",",
            description = "How Drover's routes are written: java, yaml or both. Default: java.")
    private Set<Choices.Language> languages = EnumSet.of(Choices.Language.JAVA);

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Timed runs of each contender; the median is reported. Default: 1 to 5, by workload.")
    private @Nullable Integer rounds;

    @Option(names = "--messages", paramLabel = "N", description = "Messages in a run. Default: by workload.")
    private @Nullable Integer messages;

    @Option(names = "--scale", paramLabel = "FACTOR", description = "Multiply each workload's messages by this.")
    private @Nullable Double scale;

    @Option(
            names = "--prefetch",
            paramLabel = "N",
            split = ",",
            description = "The prefetches that tuned stock chooses from. Default: 0,1,10,100,1000.")
    private List<Integer> prefetches = new ArrayList<>(Tuning.LADDER);

    @Option(names = "--sweep", description = "Find how many consumers to run, instead of running workloads.")
    private boolean sweep;

    @Option(
            names = "--handler-time",
            paramLabel = "MILLIS",
            description = "With --sweep: how long your handler takes. Default: " + SWEEP_MILLIS + ".")
    private @Nullable Integer handlerMillis;

    @Option(
            names = "--consumers",
            paramLabel = "N",
            split = ",",
            description = "With --sweep: the counts to try. Default: 1,2,4 and so on to 256.")
    private @Nullable List<Integer> counts;

    /** @throws ParameterException if an option is wrong */
    List<Workload> workloads() {
        Choices choices = choices();
        Sweep chosen = sweep();
        if (chosen != null) {
            require(names.isEmpty(), "--sweep takes no workload, but got " + String.join(", ", names));
            return List.of(chosen.workload(choices));
        }
        Map<String, List<Workload>> groups = Catalog.groups(choices);
        Set<Workload> selected = new LinkedHashSet<>();
        for (String name : names.isEmpty() ? List.of(Catalog.DEFAULT_GROUP) : names) {
            selected.addAll(find(name.toLowerCase(Locale.ROOT), groups));
        }
        List<Workload> narrowed = selected.stream()
                .map(workload -> workload.only(contenders))
                .filter(workload -> !workload.entries().isEmpty())
                .toList();
        require(!narrowed.isEmpty(), "none of those contenders takes part in those workloads");
        return narrowed;
    }

    private List<Workload> find(String name, Map<String, List<Workload>> groups) {
        List<Workload> found = groups.getOrDefault(
                name,
                groups.values().stream()
                        .flatMap(List::stream)
                        .filter(workload -> name.equals("all") || name.equals(workload.name()))
                        .toList());
        require(!found.isEmpty(), "there is no workload \"" + name + "\"; --list shows them");
        return found;
    }

    Choices choices() {
        within("--rounds", rounds, 1, 100);
        within("--messages", messages, 1, MOST_MESSAGES);
        prefetches.forEach(prefetch -> within("--prefetch", prefetch, 0, Short.MAX_VALUE));
        double factor = Objects.requireNonNullElse(scale, 1.0);
        require(factor > 0 && factor <= 10, "--scale is " + factor + ", but must be above 0 and at most 10");
        require(scale == null || messages == null, "give --messages or --scale, not both");
        return new Choices(
                usual -> messages != null ? messages : (int) (usual * factor),
                languages,
                List.copyOf(new TreeSet<>(prefetches)));
    }

    @Nullable
    Sweep sweep() {
        if (!sweep) {
            require(handlerMillis == null && counts == null, "--handler-time and --consumers need --sweep");
            return null;
        }
        within("--handler-time", handlerMillis, 0, 10_000);
        List<Integer> ascending = List.copyOf(new TreeSet<>(Objects.requireNonNullElse(counts, SWEEP_COUNTS)));
        ascending.forEach(count -> within("--consumers", count, 1, 2000));
        return new Sweep(Duration.ofMillis(Objects.requireNonNullElse(handlerMillis, SWEEP_MILLIS)), ascending);
    }

    int rounds(Workload workload) {
        return Objects.requireNonNullElse(rounds, workload.rounds());
    }

    private void within(String option, @Nullable Integer value, int least, int most) {
        require(
                value == null || (value >= least && value <= most),
                option + " is " + value + ", but must be from " + least + " to " + most);
    }

    void require(boolean holds, String complaint) {
        if (!holds) {
            throw new ParameterException(spec.commandLine(), complaint);
        }
    }
}
