package io.drover.app.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs contenders in a child JVM with a small heap. Each request and each answer is a line: a job as JSON starts it,
 * and {@code read} and {@code stop} do what those methods do. The child ends with its input.
 */
final class Worker implements Site, AutoCloseable {
    static final int HEAP_MIB = 128;

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String READ = "read";
    private static final String STOP = "stop";

    private final Jvm jvm;

    Worker(Path folder) throws IOException {
        jvm = new Jvm(Jvm.command(List.of("-Xmx" + HEAP_MIB + "m"), Worker.class), folder);
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        Site site = new LocalSite();
        // Consumer threads would keep the JVM alive, and the parent waiting, after a failure here.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        for (String request = requests.readLine(); request != null; request = requests.readLine()) {
            try {
                System.out.println(JSON.writeValueAsString(answer(site, request)));
            } catch (Exception e) {
                throw new IOException(e);
            }
        }
        System.exit(0);
    }

    private static Object answer(Site site, String request) throws Exception {
        if (request.equals(STOP)) {
            return site.stop();
        }
        if (!request.equals(READ)) {
            site.start(JSON.readValue(request, Job.class));
        }
        return site.read();
    }

    @Override
    public void start(Job job) throws IOException, InterruptedException {
        ask(JSON.writeValueAsString(job), Meter.Reading.class);
    }

    @Override
    public Meter.Reading read() throws IOException, InterruptedException {
        return ask(READ, Meter.Reading.class);
    }

    @Override
    public Report stop() throws IOException, InterruptedException {
        return ask(STOP, Report.class);
    }

    private <T> T ask(String request, Class<T> answer) throws IOException, InterruptedException {
        jvm.writeLine(request);
        return JSON.readValue(jvm.readLine(), answer);
    }

    @Override
    public void close() {
        jvm.close();
    }
}
