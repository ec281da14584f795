package io.drover.app.control;

import io.drover.app.remote.Instance;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code pause} and {@code resume} share. */
abstract class SwitchCommand implements Callable<Integer> {
    @Mixin
    private final InstanceOptions options = new InstanceOptions();

    @Parameters(arity = "0..1", paramLabel = "ROUTE", description = "The route's id, as \"drover status\" shows it.")
    private @Nullable String route;

    @Option(names = "--all", description = "Every route of the instance.")
    private boolean all;

    private final String action;

    SwitchCommand(String action) {
        this.action = action;
    }

    @Override
    public Integer call() {
        if (all == (route != null)) {
            throw options.wrong("Give either a ROUTE or --all");
        }
        Instance instance = options.instance();
        if (route != null) {
            options.steer(instance, action, Map.of("route", route));
        } else {
            instance.routes().forEach(each -> options.steer(instance, action, Map.of("route", each.getString("id"))));
        }
        return 0;
    }
}
