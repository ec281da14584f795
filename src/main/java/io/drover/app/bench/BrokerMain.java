package io.drover.app.bench;

import io.drover.app.EmbeddedBroker;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** The broker of {@code drover broker} as a child JVM. It ends with its input, so it can't outlive a killed bench. */
final class BrokerMain {
    private BrokerMain() {}

    public static void main(String[] arguments) throws IOException {
        try (EmbeddedBroker broker = EmbeddedBroker.startTemporary(Path.of(arguments[0]))) {
            System.out.println(broker.url());
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
