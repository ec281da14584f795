package io.drover.guarantees;

import io.drover.support.ChildJvm;
import java.util.List;

/** A {@link Service} in a JVM of its own. On Artemis, that JVM has no jar of ActiveMQ Classic. */
final class WorkerProcess implements Worker {
    static final String STOPPED = "service has stopped";

    final ChildJvm jvm;
    final int number;

    WorkerProcess(Class<?> main, Service.Spec spec) {
        number = spec.number();
        jvm = ChildJvm.start(
                List.of(),
                jar -> spec.vendor() == Vendor.CLASSIC || !jar.matches("(camel-)?activemq-(?!artemis).*"),
                main,
                spec.args());
    }

    WorkerProcess ready() {
        jvm.awaitLine(Service.READY);
        return this;
    }

    @Override
    public List<String> stop() {
        jvm.tell("stop");
        jvm.awaitLine(STOPPED);
        return jvm.lines().stream()
                .filter(line -> line.startsWith(Service.LEAKED))
                .map(line -> line.substring(Service.LEAKED.length()))
                .toList();
    }

    @Override
    public String describe() {
        return (jvm.isAlive() ? "alive: " : "dead: ") + jvm.output();
    }

    @Override
    public void close() {
        jvm.close();
    }
}
