package io.drover.app.run;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.drover.app.HomeOption;
import io.drover.app.Settings;
import io.drover.app.Terminal;
import io.drover.app.UserError;
import io.drover.app.routes.RouteSet;
import io.drover.app.routes.Validation;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.camel.CamelContext;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code drover check}. */
@Command(
        description = {
            "Validates the settings and builds every route, as \"run\" does, but starts nothing and needs no broker.",
            "Exits with 1, and gives the file, the line and the fix, if something is wrong."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  drover check", "  drover check --home deploy/production --json"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class CheckCommand implements Callable<Integer> {
    record Result(boolean valid, List<String> routes, List<String> problems) {}

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    @Mixin
    private HomeOption home;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws Exception {
        PrintWriter out = spec.commandLine().getOut();
        if (!json) {
            List<String> ids = validRoutes();
            out.println(Terminal.safe("The settings and " + Terminal.count(ids.size(), "route") + " are valid"
                    + (ids.isEmpty() ? "." : ": " + String.join(", ", ids))));
            return 0;
        }
        Result result;
        try {
            result = new Result(true, validRoutes(), List.of());
        } catch (UserError e) {
            result = new Result(
                    false, List.of(), String.valueOf(e.getMessage()).lines().toList());
        }
        out.println(new ObjectMapper().writeValueAsString(result));
        return result.valid() ? 0 : 1;
    }

    private List<String> validRoutes() throws Exception {
        Settings settings = home.settings();
        RouteSet files = RouteSet.read(settings);
        try (CamelContext context = CamelSetup.trial(settings)) {
            Validation.of(context, files);
            return ((ModelCamelContext) context)
                    .getRouteDefinitions().stream().map(RouteDefinition::getId).toList();
        }
    }
}
