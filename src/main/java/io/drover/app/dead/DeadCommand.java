package io.drover.app.dead;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code drover dead}. */
@Command(
        description = "List, show, export, replay or purge dead letters.",
        subcommands = {
            ReadCommand.ListCauses.class,
            ReadCommand.Show.class,
            ReadCommand.Export.class,
            RemoveCommand.Replay.class,
            RemoveCommand.Purge.class
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  drover dead list",
            "  drover dead show orders --cause timeout",
            "  drover dead replay orders --cause timeout",
            "  drover dead purge orders --older-than 30d"
        })
public final class DeadCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Override
    public Integer call() {
        throw new ParameterException(spec.commandLine(), "Say what to do: list, show, export, replay or purge");
    }
}
