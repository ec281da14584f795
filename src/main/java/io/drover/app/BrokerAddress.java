package io.drover.app;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;

/**
 * Where a running embedded broker listens, as it notes in its data folder for the other commands.
 *
 * @param id tells this broker from another that took the port after it was killed
 */
record BrokerAddress(String url, String id) {
    private static final String FILE = "broker.address";

    static Optional<BrokerAddress> read(Path data) {
        try {
            List<String> lines = Files.readAllLines(data.resolve(FILE));
            return lines.size() == 2 ? Optional.of(new BrokerAddress(lines.get(0), lines.get(1))) : Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw TextFiles.unreadable(data.resolve(FILE).toString(), e);
        }
    }

    void write(Path data) throws IOException {
        Path draft = Files.write(data.resolve(FILE + ".new"), List.of(url, id));
        Files.move(draft, data.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
    }

    static void remove(Path data) throws IOException {
        Files.deleteIfExists(data.resolve(FILE));
    }
}
