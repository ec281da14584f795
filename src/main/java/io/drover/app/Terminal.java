package io.drover.app;

import java.io.Console;
import java.util.Locale;

/** Text for a person at a terminal. */
public final class Terminal {
    private Terminal() {}

    /** Returns text as one harmless line: control and direction characters are shown as escapes, not obeyed. */
    public static String safe(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> safe.append("\\n");
                case '\r' -> safe.append("\\r");
                case '\t' -> safe.append("\\t");
                default -> {
                    if (Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069)) {
                        safe.append("\\u%04x".formatted((int) c));
                    } else {
                        safe.append(c);
                    }
                }
            }
        }
        return safe.toString();
    }

    /** Returns a count with its thousands separated, the same in every locale. */
    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Returns "1 message" or "2,000 messages". */
    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Returns whether standard input and output are a terminal, so that a question can be asked. */
    @SuppressWarnings("SystemConsoleNull") // It is null on Java 17 and 25.
    public static boolean interactive() {
        Console console = System.console();
        try {
            // Java 22 to 24 give a console to redirected programs too, and have this method to tell.
            return console != null
                    && (Runtime.version().feature() < 22
                            || (Boolean) Console.class.getMethod("isTerminal").invoke(console));
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }

    /** Returns whether standard error can redraw a line. Java can't ask that, so the launcher says. */
    static boolean redraws() {
        return Boolean.getBoolean("drover.terminal.err") || interactive();
    }

    /** Returns whether a person reads standard output, and not a file or a program. */
    public static boolean showsOutput() {
        return Boolean.getBoolean("drover.terminal.out") || interactive();
    }
}
