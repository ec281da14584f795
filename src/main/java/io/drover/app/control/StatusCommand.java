package io.drover.app.control;

import io.drover.app.Terminal;
import io.drover.app.UserError;
import io.drover.app.remote.Instance;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.camel.util.json.JsonArray;
import org.apache.camel.util.json.JsonObject;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover status}. */
@Command(
        description = "Show what each route of a running instance, and each of its consumers, is doing.",
        footerHeading = "%nExamples:%n",
        footer = {"  drover status", "  drover status orders --watch", "  drover status --json"})
public final class StatusCommand implements Callable<Integer> {
    private static final String CLEAR_SCREEN = "\033[H\033[2J";

    @Mixin
    private final InstanceOptions options = new InstanceOptions();

    @Parameters(arity = "0..1", paramLabel = "ROUTE", description = "Only this route, with all of its consumers.")
    private @Nullable String route;

    @Option(names = "--watch", description = "Show it again every second, until Ctrl-C.")
    private boolean watch;

    @Option(names = "--json", description = "Print JSON, on one line.")
    private boolean json;

    @Override
    public Integer call() throws InterruptedException {
        PrintWriter out = options.out();
        print(options.instance(), out);
        while (watch && !out.checkError()) {
            Thread.sleep(1_000);
            try {
                print(options.instance(), out);
            } catch (UserError away) {
                // A restart is just what an operator watches for.
                startFrame(out);
                JsonObject error = new JsonObject();
                error.put("error", away.getMessage());
                out.println(Terminal.safe(json ? error.toJson() : String.valueOf(away.getMessage())));
            }
        }
        return 0;
    }

    private void print(Instance instance, PrintWriter out) {
        List<JsonObject> routes = instance.routes().stream()
                .filter(each -> route == null || route.equals(each.getString("id")))
                .toList();
        if (route != null && routes.isEmpty()) {
            throw new UserError(Api.noSuchRoute(
                    route,
                    instance.routes().stream().map(each -> each.getString("id")).toList()));
        }
        startFrame(out);
        if (json) {
            JsonObject status = new JsonObject(instance.status());
            status.put("routes", new JsonArray(routes));
            out.println(Terminal.safe(status.toJson()));
        } else {
            StatusText.print(instance, routes, route != null, out);
        }
    }

    private void startFrame(PrintWriter out) {
        if (watch && !json) {
            out.print(Terminal.showsOutput() ? CLEAR_SCREEN : System.lineSeparator());
        }
    }
}
