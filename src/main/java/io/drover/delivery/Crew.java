package io.drover.delivery;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/** The threads of one route, so that a stop can wait for them all. */
public final class Crew {
    private final CamelContext context;
    private final String routeId;
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    public Crew(CamelContext context, String routeId) {
        this.context = context;
        this.routeId = routeId;
    }

    public void spawn(String role, Runnable job) {
        platformThread(role, job).start();
    }

    /** Starts a virtual thread where the JVM has ones that don't pin on monitors (Java 24), else a platform thread. */
    public void spawnLight(String role, Runnable job) {
        (Runtime.version().feature() >= 24 ? virtualThread(role, job) : platformThread(role, job)).start();
    }

    Thread platformThread(String role, Runnable job) {
        return enlist(context.getExecutorServiceManager().newThread(name(role), job));
    }

    private Thread virtualThread(String role, Runnable job) {
        return enlist(new VirtualThreadTaskExecutor(name(role) + " ")
                .getVirtualThreadFactory()
                .newThread(job));
    }

    private String name(String role) {
        return "Drover[" + routeId + "] " + role;
    }

    private Thread enlist(Thread thread) {
        if (context.getApplicationContextClassLoader() != null) {
            thread.setContextClassLoader(context.getApplicationContextClassLoader());
        }
        threads.removeIf(other -> other.getState() == Thread.State.TERMINATED);
        threads.add(thread);
        return thread;
    }

    /** Whether the caller is one of these threads, which must never wait for them. */
    public boolean isCaller() {
        return threads.contains(Thread.currentThread());
    }

    /** Waits for all but the caller to end, and returns whether they have. */
    public boolean join(long timeoutNanos) throws InterruptedException {
        long deadline = System.nanoTime() + timeoutNanos;
        for (List<Thread> alive = others(); !alive.isEmpty(); alive = others()) {
            for (Thread thread : alive) {
                NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
                if (thread.isAlive()) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns the live threads other than the caller. */
    public List<Thread> others() {
        return threads.stream()
                .filter(thread -> thread.isAlive() && !thread.equals(Thread.currentThread()))
                .toList();
    }
}
