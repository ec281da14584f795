package io.drover.app.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.app.Key;
import io.drover.app.Settings;
import io.drover.app.UserError;
import io.drover.app.remote.ConsoleFiles.Address;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.camel.util.json.DeserializationException;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;
import org.jspecify.annotations.Nullable;

/**
 * A running {@code drover run}, as commands see it. The JDK's older HTTP client and Camel's small JSON parser load in a
 * fraction of the time of their successors, and loading is most of what such a command does.
 */
public final class Instance {
    private static final int TIMEOUT_MILLIS = 15_000;

    private final ConsoleFiles files;
    private final String url;
    private final JsonObject status;

    private Instance(ConsoleFiles files, String url) throws IOException {
        this.files = files;
        this.url = url;
        status = call(url, "status", null);
    }

    /** Returns the instance that runs in this home, if one does. */
    public static Optional<Instance> find(Settings settings) {
        ConsoleFiles files = new ConsoleFiles(settings);
        Address address = files.address().orElse(null);
        try {
            return address == null
                    ? Optional.empty()
                    : Optional.of(new Instance(files, address.url()))
                            .filter(found -> address.instance().equals(found.status.getString("instance")));
        } catch (ConnectException gone) {
            return Optional.empty();
        } catch (IOException e) {
            throw silent(address == null ? "" : address.url(), e);
        }
    }

    /** Returns the instance at the URL, or without one the instance of this home. */
    public static Instance require(Settings settings, @Nullable URI url) {
        if (url == null) {
            return find(settings)
                    .orElseThrow(() -> new UserError("no instance is running in " + settings.home() + ". "
                            + (settings.flag(Key.HTTP_ENABLED)
                                    ? "Start one with \"drover run\", or name one with --home or --url."
                                    : "Commands can't find one while " + Key.HTTP_ENABLED.property() + " is false.")));
        }
        String base = url.toString().replaceFirst("/+$", "");
        try {
            return new Instance(new ConsoleFiles(settings), base);
        } catch (IOException e) {
            throw silent(base, e);
        }
    }

    public String url() {
        return url;
    }

    /** Returns what the instance said when it was found. */
    public JsonObject status() {
        return status;
    }

    public Collection<JsonObject> routes() {
        return status.getCollection("routes");
    }

    /** Asks for a change, with the token, and returns the instance's words for what it did. */
    public String steer(String action, Map<String, String> parameters) {
        String query = parameters.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + URLEncoder.encode(entry.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
        try {
            return call(url, action + "?" + query, files.token()).getString("message");
        } catch (IOException e) {
            throw silent(url, e);
        }
    }

    private static JsonObject call(String url, String path, @Nullable String token) throws IOException {
        HttpURLConnection http =
                (HttpURLConnection) URI.create(url + "/api/" + path).toURL().openConnection(Proxy.NO_PROXY);
        http.setConnectTimeout(TIMEOUT_MILLIS);
        http.setReadTimeout(TIMEOUT_MILLIS);
        http.setInstanceFollowRedirects(false);
        if (token != null) {
            http.setRequestMethod("POST");
            http.setRequestProperty("Authorization", "Bearer " + token);
        }
        boolean ok = http.getResponseCode() == HttpURLConnection.HTTP_OK;
        try (InputStream in = ok ? http.getInputStream() : http.getErrorStream()) {
            if (in != null && Jsoner.deserialize(new String(in.readAllBytes(), UTF_8)) instanceof JsonObject answer) {
                if (ok && answer.containsKey(token == null ? "routes" : "message")) {
                    return answer;
                } else if (answer.containsKey("error")) {
                    throw new UserError(answer.getString("error"));
                }
            }
        } catch (DeserializationException notJson) {
            // Reported below, like any other answer that isn't Drover's.
        }
        throw new ConnectException("what answers there is not Drover");
    }

    private static UserError silent(String url, IOException cause) {
        return new UserError("no answer from Drover at " + url + ": " + UserError.reason(cause) + ".", cause);
    }
}
