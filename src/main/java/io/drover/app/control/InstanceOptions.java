package io.drover.app.control;

import io.drover.app.HomeOption;
import io.drover.app.Terminal;
import io.drover.app.remote.Instance;
import java.io.PrintWriter;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** How a command says which running instance it means. */
final class InstanceOptions {
    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Mixin
    private final HomeOption home = new HomeOption();

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The console of another instance. Changes then need its token in DROVER_HTTP_TOKEN.")
    private @Nullable URI url;

    Instance instance() {
        if (url != null
                && (url.getHost() == null || !String.valueOf(url.getScheme()).matches("https?"))) {
            throw wrong("--url is \"" + url + "\", but must look like http://127.0.0.1:8470");
        }
        return Instance.require(home.settings(), url);
    }

    void steer(Instance instance, String action, Map<String, String> parameters) {
        out().println(Terminal.safe(instance.steer(action, parameters)));
    }

    PrintWriter out() {
        return spec.commandLine().getOut();
    }

    ParameterException wrong(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
