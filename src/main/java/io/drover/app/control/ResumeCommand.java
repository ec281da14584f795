package io.drover.app.control;

import picocli.CommandLine.Command;

/** {@code drover resume}. */
@Command(
        description = "Let a paused route go on.",
        footerHeading = "%nExamples:%n",
        footer = {"  drover resume orders", "  drover resume --all"})
public final class ResumeCommand extends SwitchCommand {
    public ResumeCommand() {
        super("resume");
    }
}
