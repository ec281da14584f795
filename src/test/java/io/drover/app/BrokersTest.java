package io.drover.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.net.ConnectException;
import java.net.SocketException;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BrokersTest {
    static Stream<Exception> brokenHandshakes() {
        return Stream.of(
                new SSLHandshakeException("PKIX path building failed"),
                new SocketException("Connection or outbound has closed"),
                new SocketException("Broken pipe"),
                new EOFException());
    }

    @ParameterizedTest
    @MethodSource("brokenHandshakes")
    void aBrokenHandshakeNamesTheTlsSettingsHoweverItShows(Exception failure) {
        assertThat(Brokers.explain("ssl://127.0.0.1:61617", failure))
                .hasMessageContainingAll("host name", "drover.broker.trust-store", "drover.broker.key-store");
    }

    @Test
    void otherFailuresDoNotBlameTls() {
        assertThat(Brokers.explain("ssl://127.0.0.1:61617", new ConnectException("Connection refused")))
                .hasMessageEndingWith("Check that it is running, and drover.broker.url.");
        assertThat(Brokers.explain("tcp://127.0.0.1:61616", new SocketException("Broken pipe")))
                .hasMessageEndingWith("Check that it is running, and drover.broker.url.");
    }
}
