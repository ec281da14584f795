package io.drover.app.remote;

/** Ages and estimates for a person, who needs only their size. */
public final class Durations {
    private Durations() {}

    /** Returns "40 ms", "12 s", "5 min", "3 h" or "9 d". */
    public static String brief(double seconds) {
        if (seconds < 1) {
            return Math.round(seconds * 1000) + " ms";
        } else if (seconds < 120) {
            return Math.round(seconds) + " s";
        } else if (seconds < 7_200) {
            return Math.round(seconds / 60) + " min";
        }
        return seconds < 172_800 ? Math.round(seconds / 3_600) + " h" : Math.round(seconds / 86_400) + " d";
    }
}
