package io.drover.app;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the files that people edit: settings and routes. */
public final class TextFiles {
    private static final int MAX_BYTES = 1 << 20;

    private TextFiles() {}

    /** Returns a UTF-8 file's text, without the byte order mark that some editors add. */
    public static String read(Path file, String shownName) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new UserError(shownName + ": the file is larger than the limit of 1 MiB.");
            }
            String text = Files.readString(file);
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (IOException e) {
            throw unreadable(shownName, e);
        }
    }

    /** Says why a file can't be read, as Java's own messages often hold only its name. */
    public static UserError unreadable(String shownName, IOException cause) {
        String reason = UserError.reason(cause);
        if (cause instanceof NoSuchFileException) {
            reason = "no such file";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (cause instanceof CharacterCodingException) {
            reason = "this is not UTF-8 text. Save it as UTF-8";
        }
        return new UserError(shownName + ": " + reason + ".", cause);
    }
}
