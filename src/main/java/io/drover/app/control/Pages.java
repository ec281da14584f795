package io.drover.app.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.drover.app.UserError;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers each HTTP request. No call has a request body, so none is read. */
final class Pages implements HttpHandler {
    private static final Logger LOG = LoggerFactory.getLogger(Pages.class);
    private static final String API = "/api/";
    private static final int LONGEST_QUERY = 8_192;
    private static final Pattern ASSET = Pattern.compile("/([a-z]+\\.(html|css|js|svg))");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private record Reply(int status, String type, String body) {}

    /** A class of its own, so that Jackson loads at the first request and not at the start. */
    private static final class Json {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }

    private final Guard guard;
    private final Api api;
    private final Probes probes;

    Pages(Guard guard, Api api, Probes probes) {
        this.guard = guard;
        this.api = api;
        this.probes = probes;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply = replyTo(exchange);
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", reply.type() + "; charset=utf-8");
            headers.set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'");
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set("Cache-Control", "no-store");
            byte[] body = reply.body().getBytes(UTF_8);
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(reply.status(), head ? -1 : body.length);
            if (!head) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Reply replyTo(HttpExchange exchange) throws IOException {
        try {
            guard.checkCaller(
                    exchange.getRequestHeaders(), exchange.getLocalAddress().getAddress());
            String path = exchange.getRequestURI().getPath();
            Map<String, String> query = parse(exchange.getRequestURI().getRawQuery());
            String method = exchange.getRequestMethod();
            if (method.equals("GET") || method.equals("HEAD")) {
                return path.startsWith(API) ? json(200, api.get(path.substring(API.length()), query)) : page(path);
            } else if (method.equals("POST") && path.startsWith(API)) {
                guard.checkToken(exchange.getRequestHeaders());
                return json(200, api.post(path.substring(API.length()), query));
            }
            throw new Refusal(405, "this method is not allowed here.");
        } catch (Refusal refusal) {
            return error(refusal.status, refusal.getMessage());
        } catch (UserError e) {
            return error(503, e.getMessage());
        } catch (JMSException e) {
            return error(503, UserError.reason(e));
        } catch (RuntimeException e) {
            LOG.warn("A console request failed", e);
            return error(500, "the request failed; Drover's log has the cause.");
        }
    }

    private Reply page(String path) throws IOException {
        return switch (path) {
            case "/metrics" -> new Reply(200, "text/plain; version=0.0.4", probes.metrics());
            case "/health/live" -> health(probes.liveness());
            case "/health/ready" -> health(probes.readiness());
            case "/" -> asset("/index.html");
            default -> asset(path);
        };
    }

    private static Reply health(Probes.Health health) throws IOException {
        return json(health.down().isEmpty() ? 200 : 503, health);
    }

    private static Reply asset(String path) throws IOException {
        Matcher name = ASSET.matcher(path);
        try (InputStream in = name.matches() ? Pages.class.getResourceAsStream(name.group(1)) : null) {
            if (in == null) {
                throw new Refusal(404, "there is no such page.");
            }
            return new Reply(
                    200, TYPES.getOrDefault(name.group(2), "text/plain"), new String(in.readAllBytes(), UTF_8));
        }
    }

    private static Map<String, String> parse(@Nullable String query) {
        Map<String, String> values = new HashMap<>();
        if (query == null) {
            return values;
        } else if (query.length() > LONGEST_QUERY) {
            throw new Refusal(414, "the query is longer than " + LONGEST_QUERY + " characters.");
        }
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            values.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
        }
        return values;
    }

    private static Reply error(int status, @Nullable String message) throws IOException {
        return json(status, Map.of("error", String.valueOf(message)));
    }

    private static Reply json(int status, Object value) throws IOException {
        return new Reply(status, "application/json", Json.MAPPER.writeValueAsString(value));
    }
}
