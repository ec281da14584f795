package io.drover.app.control;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover scale}. */
@Command(
        description = "Change a running route's consumers or rate limit, until Drover restarts. "
                + "To keep a change, make it in the route's file.",
        footerHeading = "%nExamples:%n",
        footer = {"  drover scale orders 16", "  drover scale orders 2 64", "  drover scale orders --max-rate 50"})
public final class ScaleCommand implements Callable<Integer> {
    @Mixin
    private final InstanceOptions options = new InstanceOptions();

    @Parameters(index = "0", paramLabel = "ROUTE", description = "The route's id, as \"drover status\" shows it.")
    private String route = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "COUNT", description = "Consumers or performers.")
    private @Nullable Integer count;

    @Parameters(index = "2", arity = "0..1", paramLabel = "MAX", description = "Scale by load, from COUNT up to this.")
    private @Nullable Integer max;

    @Option(names = "--max-rate", paramLabel = "N", description = "At most N messages a second; 0 lifts the limit.")
    private @Nullable Double maxRate;

    @Override
    public Integer call() {
        Map<String, String> parameters = new HashMap<>(Map.of("route", route));
        if (count != null) {
            int most = max == null ? count : max;
            if (count < 1 || most < count || most > 10_000) {
                throw options.wrong(
                        "COUNT must be from 1 to 10000, and MAX from COUNT to 10000. For none, use \"drover pause\"");
            }
            parameters.put("min", count.toString());
            parameters.put("max", Integer.toString(most));
        }
        if (maxRate != null) {
            if (!Double.isFinite(maxRate) || maxRate < 0) {
                throw options.wrong("--max-rate is " + maxRate + ", but must be 0 or more");
            }
            parameters.put("maxRate", maxRate.toString());
        }
        if (count == null && maxRate == null) {
            throw options.wrong("Give a COUNT or --max-rate");
        }
        options.steer(options.instance(), "scale", parameters);
        return 0;
    }
}
