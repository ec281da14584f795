package io.drover.app.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.app.Logging;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A child JVM on this one's class path. Closing kills it. */
final class Jvm implements AutoCloseable {
    private final Process process;
    private final Path errors;

    /** Returns a command to adjust and then pass to the constructor. The child sees none of the user's settings. */
    static ProcessBuilder command(List<String> options, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.add("-XX:+ExitOnOutOfMemoryError");
        command.add("-XX:+DisplayVMOutputToStderr");
        command.add("-Dslf4j.provider=" + Logging.class.getName());
        command.add("-Dslf4j.internal.verbosity=WARN");
        command.add(main.getName());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.startsWith("DROVER_"));
        builder.environment().put("CLASSPATH", classPath());
        return builder;
    }

    /** @param folder takes a file with the child's standard error */
    Jvm(ProcessBuilder command, Path folder) throws IOException {
        errors = Files.createTempFile(folder, "errors", ".txt");
        process = command.redirectError(errors.toFile()).start();
    }

    /** Under {@code mvn exec:java} the class path property is Maven's own. A child may start in another folder. */
    private static String classPath() {
        if (Jvm.class.getClassLoader() instanceof URLClassLoader loader) {
            return Arrays.stream(loader.getURLs())
                    .map(url -> Path.of(URI.create(url.toString())).toString())
                    .collect(Collectors.joining(File.pathSeparator));
        }
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
    }

    Duration cpuTime() {
        return cpuTime(process.toHandle());
    }

    static Duration cpuTime(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow(() -> new RunFailure("a process's CPU time is unknown"));
    }

    void writeLine(String line) {
        new PrintWriter(process.outputWriter(UTF_8), true).println(line);
    }

    /** @throws RunFailure if the child ended instead */
    String readLine() throws IOException, InterruptedException {
        BufferedReader reader = process.inputReader(UTF_8);
        String line = reader.readLine();
        if (line == null) {
            throw ended();
        }
        return line;
    }

    /** Returns whether the child succeeded within this time, and throws if it failed. */
    boolean succeeded(long millis) throws IOException, InterruptedException {
        if (!process.waitFor(millis, TimeUnit.MILLISECONDS)) {
            return false;
        }
        if (process.exitValue() != 0) {
            throw ended();
        }
        return true;
    }

    private RunFailure ended() throws IOException, InterruptedException {
        int status = process.waitFor();
        String said = new String(Files.readAllBytes(errors), UTF_8)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("\t"))
                .reduce("nothing", (earlier, later) -> later);
        return new RunFailure("a child process ended with status " + status + " and said: " + said);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
