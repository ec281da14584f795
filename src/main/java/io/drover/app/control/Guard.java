package io.drover.app.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import io.drover.app.Key;
import io.drover.app.Settings;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps other web sites, which can make an operator's browser call this server, and people without the token out. */
final class Guard {
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[0-9a-f:.]+]|[\\w.-]+)(:\\d{1,5})?");

    private final Set<String> names;
    private final byte[] authorization;

    Guard(Settings settings, String token) {
        String known = "localhost,127.0.0.1,[::1]," + settings.text(Key.HTTP_HOST) + ","
                + settings.text(Key.HTTP_ALLOWED_HOSTS);
        names = Arrays.stream(known.toLowerCase(Locale.ROOT).split("[,\\s]+"))
                .map(name -> hostOf(name.replaceAll("^https?://|/$", "")))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
        authorization = ("Bearer " + token).getBytes(UTF_8);
    }

    /** @param local the address that the request came in on, which is what probes and scrapers put in {@code Host} */
    void checkCaller(Headers headers, InetAddress local) {
        List<String> hosts = headers.getOrDefault("Host", List.of());
        String authority = hosts.size() == 1 ? hosts.get(0).toLowerCase(Locale.ROOT) : "";
        String host = hostOf(authority);
        if (!names.contains(host) && !isLiteralOf(host, local)) {
            throw new Refusal(403, "this Host is not allowed. Add it to " + Key.HTTP_ALLOWED_HOSTS.property() + ".");
        }
        for (String origin : headers.getOrDefault("Origin", List.of())) {
            if (!origin.equalsIgnoreCase("http://" + authority) && !origin.equalsIgnoreCase("https://" + authority)) {
                throw new Refusal(403, "requests from another origin are not allowed. A proxy must pass Host on.");
            }
        }
    }

    void checkToken(Headers headers) {
        String given = headers.getFirst("Authorization");
        if (given == null || !MessageDigest.isEqual(given.getBytes(UTF_8), authorization)) {
            throw new Refusal(
                    401,
                    "this needs the instance's token, from console.token in its data folder or "
                            + Key.HTTP_TOKEN.variable() + ".");
        }
    }

    private static String hostOf(String authority) {
        Matcher parts = HOST_AND_PORT.matcher(authority);
        return parts.matches() ? parts.group(1) : "";
    }

    private static boolean isLiteralOf(String host, InetAddress local) {
        try {
            // Brackets make it an IPv6 literal, which has many spellings and is never looked up.
            return host.startsWith("[")
                    ? InetAddress.getByName(host).equals(local)
                    : host.equals(local.getHostAddress());
        } catch (UnknownHostException malformed) {
            return false;
        }
    }
}
