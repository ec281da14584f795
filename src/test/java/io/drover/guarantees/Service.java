package io.drover.guarantees;

import io.drover.DroverRoute;
import io.drover.RouteStatus;
import jakarta.jms.ConnectionFactory;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.PropertyBindingSupport;
import org.apache.camel.support.ResourceHelper;

/** A user's Camel application with one route under test, in the test's JVM or, through {@link #main}, in its own. */
final class Service implements Worker {
    static final String ROUTE = "payments";
    static final String READY = "service is ready";
    static final String LEAKED = "leaked thread: ";

    /** Pools that the JDK and the client libraries share across a JVM and retire by themselves. */
    private static final Pattern SHARED_THREADS = Pattern.compile(
            "ActiveMQ InactivityMonitor.*|.*(?i:activemq-client|activemq-remoting).*|globalEventExecutor.*|ForkJoinPool.*"
                    + "|CompletableFutureDelayScheduler|process reaper");

    /** Everything that a worker needs, in a form that fits on a command line. */
    record Spec(Vendor vendor, String url, String from, Path board, int number, int workMillis) {
        static Spec parse(String[] args) {
            return new Spec(
                    Vendor.valueOf(args[0]),
                    args[1],
                    args[2],
                    Path.of(args[3]),
                    Integer.parseInt(args[4]),
                    Integer.parseInt(args[5]));
        }

        String[] args() {
            return new String[] {vendor.name(), url, from, board.toString(), "" + number, "" + workMillis};
        }
    }

    final CamelContext camel = new DefaultCamelContext();
    // A thread joins its creator's group, which tells the service's threads from those of a broker in the same JVM.
    private final ThreadGroup threads = new ThreadGroup("service");

    /** @param factory null for a component that has only a broker URL, as most have */
    Service(Spec spec, ConnectionFactory factory) throws Exception {
        camel.getShutdownStrategy().setTimeout(20);
        JmsComponent jms = camel.getComponent(spec.vendor().scheme, JmsComponent.class);
        if (factory == null && spec.vendor() == Vendor.CLASSIC) {
            PropertyBindingSupport.bindProperties(camel, jms, new HashMap<>(Map.of("brokerURL", spec.url())));
        } else {
            jms.setConnectionFactory(factory == null ? spec.vendor().factory(spec.url()) : factory);
        }
        addRoutes(spec);
        inGroup(() -> {
            camel.start();
            return null;
        });
    }

    /** Runs until a line arrives on standard input, then stops cleanly and prints what it left behind. */
    public static void main(String[] args) throws Exception {
        Service service = new Service(Spec.parse(args), null);
        System.out.println(READY);
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
        service.stop().forEach(name -> System.out.println(LEAKED + name));
        System.out.println(WorkerProcess.STOPPED);
    }

    RouteStatus status() {
        return DroverRoute.find(camel, ROUTE).orElseThrow().status();
    }

    /** Stops and starts the route, and not the context. */
    void restartRoute() throws Exception {
        inGroup(() -> {
            camel.getRouteController().stopRoute(ROUTE);
            camel.getRouteController().startRoute(ROUTE);
            return null;
        });
    }

    @Override
    public List<String> stop() throws Exception {
        camel.stop();
        long deadline = System.nanoTime() + Duration.ofSeconds(10).toNanos();
        while (!ownThreads().isEmpty() && System.nanoTime() < deadline) {
            Thread.sleep(10);
        }
        return ownThreads();
    }

    @Override
    public String describe() {
        return DroverRoute.all(camel).stream().map(DroverRoute::status).toList().toString();
    }

    @Override
    public void close() {
        camel.getShutdownStrategy().setTimeout(1);
        camel.stop();
    }

    private void addRoutes(Spec spec) throws Exception {
        Handler handler = new Handler(new Blackboard(spec.board()), spec.number(), spec.workMillis());
        if (spec.from().startsWith("file:")) {
            camel.getRegistry().bind("postPayment", handler);
            PluginHelper.getRoutesLoader(camel).loadRoutes(ResourceHelper.resolveMandatoryResource(camel, spec.from()));
            return;
        }
        // A failure comes after the send, so that every failed attempt has an output that must not appear.
        RouteBuilder.addRoutes(
                camel,
                routes -> routes.from(spec.from())
                        .routeId(ROUTE)
                        .process(handler)
                        .to(spec.vendor().scheme + ":queue:" + Queues.OUT)
                        .process(handler::failIfDue));
    }

    private List<String> ownThreads() {
        Thread[] all = new Thread[threads.activeCount() + 100];
        return Arrays.stream(all, 0, threads.enumerate(all))
                .map(Thread::getName)
                .filter(name -> !SHARED_THREADS.matcher(name).matches())
                .toList();
    }

    private void inGroup(Callable<Void> work) throws Exception {
        FutureTask<Void> task = new FutureTask<>(work);
        new Thread(threads, task, "service-control").start();
        task.get();
    }
}
