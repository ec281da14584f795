package io.drover.app.remote;

import io.drover.app.Key;
import io.drover.app.Settings;
import io.drover.app.TextFiles;
import io.drover.app.UserError;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** What an instance leaves in its data folder so that commands can find it and prove their right to steer it. */
public final class ConsoleFiles {
    /**
     * Where an instance listens.
     *
     * @param instance tells this instance from another that took the port after it was killed
     */
    public record Address(String url, String instance) {}

    private final Settings settings;
    private final Path data;
    private final Path tokenFile;
    private final Path addressFile;

    public ConsoleFiles(Settings settings) {
        this.settings = settings;
        data = settings.path(Key.DATA_DIR);
        tokenFile = data.resolve("console.token");
        // Workers that share a home differ in their port.
        addressFile = data.resolve("console-" + settings.text(Key.HTTP_PORT) + ".address");
    }

    /** Returns the token, and generates one at the first start. */
    public String ensureToken() throws IOException {
        if (settings.optional(Key.HTTP_TOKEN).isPresent()) {
            return token();
        }
        if (!Files.exists(tokenFile)) {
            byte[] random = new byte[24];
            new SecureRandom().nextBytes(random);
            Path draft = draft(HexFormat.of().formatHex(random));
            try {
                Files.move(draft, tokenFile);
            } catch (FileAlreadyExistsException anotherWorkerWasFirst) {
                Files.delete(draft);
            }
        }
        PosixFileAttributeView posix = Files.getFileAttributeView(tokenFile, PosixFileAttributeView.class);
        if (posix != null) {
            posix.setPermissions(PosixFilePermissions.fromString("rw-------"));
        }
        return token();
    }

    /** Returns the configured token, or else the generated one. */
    public String token() {
        Optional<String> configured = settings.optional(Key.HTTP_TOKEN);
        String source = configured.isPresent() ? Key.HTTP_TOKEN.property() : settings.display(tokenFile);
        String token =
                configured.orElseGet(() -> TextFiles.read(tokenFile, source)).strip();
        if (!token.matches("[\\w.~+/=-]{16,512}")) {
            throw new UserError(source + " must hold one token of 16 to 512 letters, digits or ._~+/=- characters.");
        }
        return token;
    }

    public void publish(Address address) throws IOException {
        Files.move(draft(address.url() + "\n" + address.instance()), addressFile, StandardCopyOption.ATOMIC_MOVE);
    }

    public void withdraw() throws IOException {
        Files.deleteIfExists(addressFile);
    }

    /** Returns the instance with the configured port, or else the only one in this home. */
    public Optional<Address> address() {
        try {
            List<Path> found = new ArrayList<>();
            if (Files.exists(addressFile)) {
                found.add(addressFile);
            } else if (Files.isDirectory(data)) {
                try (DirectoryStream<Path> files = Files.newDirectoryStream(data, "console-*.address")) {
                    files.forEach(found::add);
                }
            }
            if (found.size() > 1) {
                throw new UserError("several instances use " + data + ". Choose one with " + Key.HTTP_PORT.variable()
                        + " or --url.");
            }
            List<String> lines = found.isEmpty() ? List.of() : Files.readAllLines(found.get(0));
            return lines.size() == 2 ? Optional.of(new Address(lines.get(0), lines.get(1))) : Optional.empty();
        } catch (IOException e) {
            throw TextFiles.unreadable(addressFile.toString(), e);
        }
    }

    /** A temporary file is born readable by its owner only, and a reader never sees it half written. */
    private Path draft(String text) throws IOException {
        return Files.writeString(Files.createTempFile(Files.createDirectories(data), "console", ".new"), text + "\n");
    }
}
