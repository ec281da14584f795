package io.drover.app.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import org.jspecify.annotations.Nullable;

/**
 * Reads UTF-8 lines in bounded memory. A {@code BufferedReader} has no limit on a line's length, and reports bad bytes
 * when it reads ahead, some lines before the one that has them.
 */
final class LineReader {
    /** Told before a read that may have to wait for the writer. */
    interface Lull {
        void begins();
    }

    private final InputStream in;
    private final long maxBytes;
    private final Lull lull;
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final byte[] buffer = new byte[64 * 1024];
    private int position;
    private int end;
    private boolean afterReturn;
    private long number;

    LineReader(InputStream in, long maxBytes, Lull lull) {
        this.in = in;
        this.maxBytes = maxBytes;
        this.lull = lull;
    }

    /** Returns the number, from 1, of the line last returned or refused. */
    long number() {
        return number;
    }

    /** Returns the next line without its LF, CRLF or CR, or null at the end. */
    @Nullable
    String next() throws IOException {
        number++;
        line.reset();
        while (position < end || fill()) {
            if (afterReturn && buffer[position] == '\n') {
                position++;
            }
            afterReturn = false;
            int start = position;
            while (position < end && buffer[position] != '\n' && buffer[position] != '\r') {
                position++;
            }
            line.write(buffer, start, position - start);
            if (line.size() > maxBytes) {
                throw new IOException("the line is longer than drover.max-message-size, " + maxBytes + " bytes");
            }
            if (position < end) {
                afterReturn = buffer[position++] == '\r';
                return text();
            }
        }
        return line.size() == 0 ? null : text();
    }

    private boolean fill() throws IOException {
        if (in.available() == 0) {
            lull.begins();
        }
        position = 0;
        end = Math.max(0, in.read(buffer));
        return end > 0;
    }

    private String text() throws CharacterCodingException {
        String text = decoder.decode(ByteBuffer.wrap(line.toByteArray())).toString();
        // On any line, since files that each begin with a byte order mark get joined.
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }
}
