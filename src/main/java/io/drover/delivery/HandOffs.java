package io.drover.delivery;

import java.util.List;
import java.util.Locale;

/** Knows the endpoints that keep a message only in memory and let the route go on as if it were done. */
public final class HandOffs {
    private static final List<String> SCHEMES = List.of("seda:", "vm:", "disruptor:", "disruptor-vm:");

    private HandOffs() {}

    /** Whether a send to this URI returns before the message has been handled or stored. */
    public static boolean losesMessages(String uri, boolean awaitsReply) {
        for (String scheme : SCHEMES) {
            if (uri.startsWith(scheme)) {
                String options = uri.toLowerCase(Locale.ROOT);
                return options.contains("waitfortasktocomplete=never")
                        || !(awaitsReply
                                || options.contains("waitfortasktocomplete=always")
                                || options.contains("exchangepattern=inout"));
            }
        }
        return false;
    }

    public static String reason(String uri) {
        return "\"" + uri + "\" keeps the message only in memory after it is acknowledged, so a crash would lose it."
                + " Use direct: or a JMS queue, add waitForTaskToComplete=Always, or use wireTap for a copy that may be lost.";
    }
}
