package io.drover.app.bench;

import io.drover.app.Key;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Starts programs as a user would: each in a new JVM, in an empty home, with the broker in the environment. */
final class Shell {
    static final int HEAP_MIB = 64;

    /** What the launcher gives a short command, and a heap that can't hold the messages. */
    private static final List<String> BRIEF =
            List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xmx" + HEAP_MIB + "m");

    /** A command shows no progress, so it is taken to make some for this long. */
    private static final int LONGEST_SECONDS = 120;

    private final Rig rig;
    private final Address broker;
    private final Path home;

    Shell(Rig rig) throws IOException, InterruptedException {
        this.rig = rig;
        broker = rig.broker();
        home = rig.newFolder();
    }

    Path home() {
        return home;
    }

    /** Returns the file with the standard output of the latest program. */
    Path output() {
        return home.resolve("output.txt");
    }

    /** Runs a command to its end and returns the seconds that it took, the JVM's start included. */
    double time(Class<?> main, String... arguments) throws IOException, InterruptedException {
        long start = Time.now();
        try (Jvm jvm = start(BRIEF, main, arguments)) {
            while (!jvm.succeeded(1000)) {
                if (Time.secondsSince(start) < LONGEST_SECONDS) {
                    rig.progress();
                }
            }
            rig.progress();
            return Time.secondsSince(start);
        }
    }

    /** Lets time pass that is part of the measurement, and so no sign of a hang. */
    void pause(Duration time) throws InterruptedException {
        for (long second = 0; second < time.toSeconds(); second++) {
            Thread.sleep(1000);
            rig.progress();
        }
    }

    Jvm serve(Class<?> main, String... arguments) throws IOException {
        return start(List.of(), main, arguments);
    }

    private Jvm start(List<String> options, Class<?> main, String... arguments) throws IOException {
        ProcessBuilder command =
                Jvm.command(options, main, arguments).directory(home.toFile()).redirectOutput(output().toFile());
        command.environment().putAll(broker.environment());
        command.environment().put(Key.HTTP_PORT.variable(), "0");
        return new Jvm(command, home);
    }
}
