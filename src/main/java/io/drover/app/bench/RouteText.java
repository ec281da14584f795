package io.drover.app.bench;

import java.util.Collections;
import java.util.List;

/** The endpoints of a contender's route, and the same route as YAML. */
final class RouteText {
    static final String HANDLER = "benchHandler";

    private RouteText() {}

    static String from(Job job) {
        Load load = job.load();
        String queue = "activemq:queue:" + job.queues().input();
        String uri = switch (job.setup().contender()) {
            case COMPETING -> "competing:" + queue + "?concurrentConsumers=" + load.threads();
            case DISPATCHER ->
                "dispatcher:" + queue + "?performers=" + load.threads()
                        + (load.keyed() ? "&key=RAW(${header." + Load.KEY_PROPERTY + "})" : "");
            case STOCK -> queue + "?transacted=true&concurrentConsumers=" + load.threads();
            case TUNED -> queue + "?transacted=true&lazyCreateTransactionManager=false&cacheLevelName=CACHE_CONSUMER";
            case LIMIT -> throw new IllegalArgumentException("raw JMS has no route");
        };
        return uri + job.setup().options();
    }

    static List<String> to(Job job) {
        String uri = "activemq:queue:" + job.queues().output()
                + (job.load().persistent() ? "" : "?deliveryPersistent=false");
        return Collections.nCopies(job.load().outputs(), uri);
    }

    /** @param handled whether the route calls the bean named {@link #HANDLER} before it sends */
    static String yaml(Job job, boolean handled) {
        StringBuilder yaml = new StringBuilder("- route:\n    id: bench\n    from:\n");
        yaml.append("      uri: \"").append(from(job)).append("\"\n      steps:\n");
        if (handled) {
            yaml.append("        - process: { ref: " + HANDLER + " }\n");
        }
        to(job).forEach(uri -> yaml.append("        - to: \"").append(uri).append("\"\n"));
        return yaml.toString();
    }
}
