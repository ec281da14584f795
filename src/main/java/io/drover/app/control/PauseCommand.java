package io.drover.app.control;

import picocli.CommandLine.Command;

/** {@code drover pause}. */
@Command(
        description = "Let a route finish started work and take no more, until it is resumed or Drover restarts.",
        footerHeading = "%nExamples:%n",
        footer = {"  drover pause orders", "  drover pause --all"})
public final class PauseCommand extends SwitchCommand {
    public PauseCommand() {
        super("pause");
    }
}
