package io.drover.app.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.drover.app.Brokers;
import io.drover.app.Settings;
import io.drover.app.remote.Operator;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.awaitility.core.ThrowingRunnable;

/** Real routes behind a control server, put together as {@code drover run} does it. */
final class Service implements AutoCloseable {
    final List<String> problems = new CopyOnWriteArrayList<>();
    final CamelContext context = new DefaultCamelContext();
    final Operator operator;
    final ControlServer server;

    record Response(int status, String head, String body) {}

    Service(Path home, String brokerUrl, LambdaRouteBuilder routes, String... more) throws Exception {
        operator = Operator.of(home, "drover.http.port=0", "drover.broker.url=" + brokerUrl, String.join("\n", more));
        Settings settings = operator.settings();
        context.addComponent("activemq", JmsComponent.jmsComponent(Brokers.factory(settings)));
        server = ControlServer.start(context, settings, () -> problems);
        RouteBuilder.addRoutes(context, routes);
        context.start();
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(50))
                .untilAsserted(assertion);
    }

    JsonNode route(String id) throws IOException {
        return operator.json("status", id, "--json").at("/routes/0");
    }

    String token() throws IOException {
        return Files.readString(operator.home().resolve("data/console.token")).strip();
    }

    /** By socket, since the JDK's clients don't let a caller set Host or Origin. */
    Response request(String line, String... headers) throws IOException {
        URI url = URI.create(server.url());
        String host = Stream.of(headers).anyMatch(header -> header.startsWith("Host:"))
                ? ""
                : "Host: " + url.getAuthority() + "\r\n";
        String rest = String.join(
                "", Stream.of(headers).map(header -> header + "\r\n").toList());
        try (Socket socket = new Socket(url.getHost(), url.getPort())) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream()
                    .write((line + " HTTP/1.1\r\n" + host + rest + "Connection: close\r\n\r\n").getBytes(UTF_8));
            String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Response(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
        }
    }

    @Override
    public void close() {
        context.stop();
        server.close();
    }
}
