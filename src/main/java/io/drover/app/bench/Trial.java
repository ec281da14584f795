package io.drover.app.bench;

/** One thing to measure, as often as asked. */
interface Trial {
    /** Warms up, and chooses any setting that is found by trying. Called once, before any timed run of the workload. */
    default void prepare(Rig rig) throws Exception {}

    /** Makes one timed run, and throws {@link RunFailure} if its output is wrong. */
    Sample run(Rig rig) throws Exception;
}
