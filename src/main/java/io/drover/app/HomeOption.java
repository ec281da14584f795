package io.drover.app;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The picocli mixin through which a command finds its installation and its settings. */
public final class HomeOption {
    @Option(
            names = "--home",
            paramLabel = "FOLDER",
            description = "The folder with config/, routes/ and data/. Default: DROVER_HOME, or the installation.")
    private @Nullable Path home;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The settings file. Default: config/application.properties in the home.")
    private @Nullable Path config;

    /** Reads and validates the settings. */
    public Settings settings() {
        // The launcher names its installation. Under Maven there is none, and the checkout has the same layout.
        String fallback =
                Objects.requireNonNullElse(System.getenv("DROVER_HOME"), System.getProperty("drover.installation", ""));
        return Settings.load(home != null ? home : Path.of(fallback), config, System.getenv());
    }
}
