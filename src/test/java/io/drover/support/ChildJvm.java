package io.drover.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionTimeoutException;

/** A main class of the test class path, running in a JVM of its own that halts when the test's JVM ends. */
public final class ChildJvm implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Process process;
    private final PrintStream input;
    private final Thread reader;
    // Guarded by itself.
    private final List<String> lines = new ArrayList<>();

    private ChildJvm(Process process) {
        this.process = process;
        input = new PrintStream(process.getOutputStream(), true, UTF_8);
        reader = new Thread(this::read, "child-jvm-" + process.pid());
        reader.setDaemon(true);
        reader.start();
    }

    public static ChildJvm start(Class<?> main, String... args) {
        return start(List.of(), entry -> true, main, args);
    }

    /**
     * Starts a JVM on part of this one's class path.
     *
     * @param jvmOptions they follow the quick-start defaults, and so override them
     * @param keep which entries of the class path the child gets, by file name
     */
    public static ChildJvm start(List<String> jvmOptions, Predicate<String> keep, Class<?> main, String... args) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Xmx512m",
                "-Dfile.encoding=UTF-8",
                "-Dlog=" + System.getProperty("log", "OFF")));
        command.addAll(jvmOptions);
        command.addAll(List.of(Tether.class.getName(), main.getName()));
        command.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .put(
                        "CLASSPATH",
                        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry -> keep.test(new File(entry).getName()))
                                .collect(Collectors.joining(File.pathSeparator)));
        try {
            return new ChildJvm(builder.start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the first line of output that contains the text. Fails, with the output, if none comes. */
    public String awaitLine(String text) {
        try {
            await().pollInterval(Duration.ofMillis(10))
                    .atMost(PATIENCE)
                    .until(() -> !reader.isAlive() || find(text).isPresent());
            return find(text).orElseThrow();
        } catch (ConditionTimeoutException | NoSuchElementException e) {
            throw new AssertionError("No line with \"" + text + "\" in:\n" + output(), e);
        }
    }

    /** Returns standard output and standard error so far. */
    public List<String> lines() {
        synchronized (lines) {
            return List.copyOf(lines);
        }
    }

    public String output() {
        return String.join("\n", lines());
    }

    /** Writes a line to its standard input. */
    public void tell(String line) {
        input.println(line);
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Ends it as {@code kill -9} does, and waits until it is gone. */
    public void kill() {
        // Process.destroyForcibly would also close the pipes, and lose the last lines.
        process.toHandle().destroyForcibly();
        awaitExit();
    }

    /** Asks it to end, as {@code kill} does, and returns its exit code. */
    public int terminate() {
        process.toHandle().destroy();
        return awaitExit();
    }

    /** Waits until it has ended and all its output is read, and returns its exit code. */
    public int awaitExit() {
        try {
            if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                throw new AssertionError("Still running after " + PATIENCE + ":\n" + output());
            }
            reader.join(PATIENCE.toMillis());
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        kill();
    }

    private Optional<String> find(String text) {
        return lines().stream().filter(line -> line.contains(text)).findFirst();
    }

    private void read() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            output.lines().forEach(this::keep);
        } catch (IOException | UncheckedIOException e) {
            keep("(output ended: " + e + ")");
        }
    }

    private void keep(String line) {
        synchronized (lines) {
            lines.add(line);
        }
        if (System.getProperty("log") != null) {
            System.err.println("[" + process.pid() + "] " + line);
        }
    }

    /** The child's entry point: it ties the child's life to its parent's, then calls the real main class. */
    public static final class Tether {
        private Tether() {}

        public static void main(String[] args) throws ReflectiveOperationException {
            var unused = ProcessHandle.current().parent().orElseThrow().onExit().thenRun(Tether::halt);
            var main = Class.forName(args[0]).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
        }

        private static void halt() {
            Runtime.getRuntime().halt(1);
        }
    }
}
