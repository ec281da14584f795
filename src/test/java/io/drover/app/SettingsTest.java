package io.drover.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.app.remote.Operator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @TempDir
    Path home;

    private Settings load(String file, Map<String, String> environment) throws IOException {
        Operator.of(home, file);
        return Settings.load(home, null, environment);
    }

    @Test
    void aHomeWithoutAFileListensOnLoopbackAndStoresInData() {
        Settings settings = Settings.load(home, null, Map.of());

        assertThat(settings.optional(Key.BROKER_URL)).isEmpty();
        assertThat(settings.text(Key.EMBEDDED_HOST)).isEqualTo("127.0.0.1");
        assertThat(settings.text(Key.HTTP_HOST)).isEqualTo("127.0.0.1");
        assertThat(settings.path(Key.DATA_DIR)).isEqualTo(home.resolve("data"));
        assertThat(settings.bytes(Key.MAX_MESSAGE_SIZE)).isEqualTo(16 * 1024 * 1024);
    }

    @Test
    void theEnvironmentOverridesTheFile() throws IOException {
        Settings settings = load(
                "drover.broker.user=file\ndrover.broker.trust-store-password=file",
                Map.of("DROVER_BROKER_TRUST_STORE_PASSWORD", " with spaces "));

        assertThat(settings.text(Key.BROKER_USER)).isEqualTo("file");
        assertThat(settings.text(Key.BROKER_TRUST_STORE_PASSWORD)).isEqualTo(" with spaces ");
    }

    @Test
    void aFileSavedOnWindowsReadsLikeACleanOne() throws IOException {
        Settings settings = load(
                "\uFEFFdrover.http.port = 81  \r\n\r\nDrover.Routes.Watch=FALSE\r\ndrover.data.dir=données\r\ncity=Köln",
                Map.of());

        assertThat(settings.number(Key.HTTP_PORT)).isEqualTo(81);
        assertThat(settings.flag(Key.ROUTES_WATCH)).isFalse();
        assertThat(settings.text(Key.DATA_DIR)).isEqualTo("données");
        assertThat(settings.camelProperties()).containsExactly(Map.entry("city", "Köln"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    drover.brokr.url=x           | unknown key "drover.brokr.url". Did you mean "drover.broker.url"?
                    drover.broker.trustStore=x   | Did you mean "drover.broker.trust-store"?
                    dover.broker.url=x           | Did you mean "drover.broker.url"?
                    drover.nothing.like.it=x     | docs/commands.md lists the keys
                    drover.http.port=70000       | drover.http.port is "70000", but must be a port
                    drover.routes.watch=yes      | must be true or false
                    drover.max-message-size=16   | such as 16MiB
                    drover.data.dir=C:\\users     | Write a backslash as
                    """)
    void aMistakeNamesTheFileAndTheFix(String line, String message) {
        assertThatThrownBy(() -> load(line, Map.of()))
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll("application.properties: ", message);
    }

    @Test
    void aMisspeltVariableIsRefusedWithoutShowingItsValue() {
        assertThatThrownBy(() -> load("", Map.of("DROVER_BROKER_PASWORD", "hunter2")))
                .hasMessageContaining("Did you mean \"DROVER_BROKER_PASSWORD\"?")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void theVariablesThatKubernetesSetsForAServiceAreLeftAlone() throws IOException {
        Map<String, String> environment = Map.of(
                "DROVER_PORT", "tcp://x:1",
                "DROVER_SERVICE_HOST", "x",
                "DROVER_BROKER_PORT", "tcp://x:1",
                "DROVER_BROKER_PORT_61616_TCP", "tcp://x:1");

        assertThat(load("", environment).optional(Key.BROKER_URL)).isEmpty();
    }

    @Test
    void aNamedFileMustExist() {
        assertThatThrownBy(() -> Settings.load(home, home.resolve("other.properties"), Map.of()))
                .hasMessage("other.properties: no such file.");
    }

    @Test
    void theManualListsEveryKeyWithItsDefault() throws IOException {
        String manual = Files.readString(Path.of("docs/commands.md"));

        for (Key key : Key.values()) {
            assertThat(manual)
                    .contains("| `" + key.property() + "` |" + (key.fallback().isEmpty() ? "" : " `" + key.fallback()));
        }
    }
}
