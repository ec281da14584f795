package io.drover.recipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.drover.DroverHeaders;
import io.drover.DroverRoute;
import io.drover.RouteStatus;
import io.drover.recipes.HookServer.Request;
import io.drover.testing.DroverExtension;
import io.drover.testing.QueuedMessage;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WebhookRecipeTest {
    @AutoClose
    private final HookServer service = new HookServer();

    @RegisterExtension
    final DroverExtension drover = new DroverExtension()
            .routes("file:docs/examples/webhook/webhook.camel.yaml")
            .properties("file:docs/examples/webhook/application.properties")
            .property("webhook.url", service.url());

    @Test
    void theServiceGetsTheBodyAndAKeyButNoHeaderOfTheMessage() {
        String body = "{\"name\":\"Zoë €\"}";
        Map<String, Object> headers = Map.of(
                "secret", "s", "Authorization", "a", "Idempotency-Key", "forged", "JMSCorrelationID", "c", "Host", "h");
        drover.property("webhook.url", service.url() + "?tenant=a%26b");
        drover.send("webhooks", body, headers);
        drover.awaitSettled();
        drover.send("webhooks", body.getBytes(UTF_8), headers);

        assertThat(drover.deadLetters("webhooks")).isEmpty();
        assertThat(service.requests).extracting(Request::key).doesNotHaveDuplicates();
        assertThat(service.requests).hasSize(2).allSatisfy(request -> {
            assertThat(request.method()).isEqualTo("POST");
            assertThat(request.target()).isEqualTo("/events?tenant=a%26b");
            assertThat(request.body()).isEqualTo(body);
            assertThat(request.key()).startsWith("ID:");
            assertThat(request.headers().getFirst("Host")).startsWith("127.0.0.1");
            assertThat(request.headers().getFirst("Content-Type")).startsWith("application/json");
            assertThat(request.headers().keySet())
                    .isSubsetOf(
                            "Idempotency-key",
                            "Content-type",
                            "Content-length",
                            "Host",
                            "Connection",
                            "User-agent",
                            "Accept-encoding");
        });
    }

    @Test
    void eachAttemptIsOneRequestAndOnlyARefusalSkipsTheRetries() {
        service.answer = request -> Integer.parseInt(request.body());
        drover.send("webhooks", "200", "204", "302", "400", "404", "422", "429", "500", "503");

        assertThat(drover.deadLetters("webhooks"))
                .extracting(QueuedMessage::text, QueuedMessage::attempts)
                .containsExactlyInAnyOrder(
                        tuple("400", 1),
                        tuple("404", 1),
                        tuple("422", 1),
                        tuple("302", 4),
                        tuple("429", 4),
                        tuple("500", 4),
                        tuple("503", 4));
        assertThat(drover.deadLetters("webhooks")).allSatisfy(dead -> {
            assertThat(dead.error()).endsWith("HTTP " + dead.text());
            assertThat(service.requests(dead.text()))
                    .hasSize(dead.attempts())
                    .extracting(Request::key)
                    .containsOnly((String) dead.headers().get(DroverHeaders.MESSAGE_ID));
        });
        assertThat(service.requests("200")).hasSize(1);
        assertThat(service.requests("204")).hasSize(1);
    }

    @Test
    void aServiceThatNeverAnswersTimesOut() {
        service.answer = request -> {
            new CountDownLatch(1).await();
            return 204;
        };
        drover.property("webhook.timeoutMillis", "200").property("camel.component.competing.retryDelays", "1s");
        drover.send("webhooks", "{}");

        assertThat(drover.deadLetters("webhooks")).singleElement().satisfies(dead -> {
            assertThat(dead.error()).contains("Timeout");
            assertThat(dead.attempts()).isEqualTo(2);
        });
    }

    @Test
    void everyConsumerHasAConnectionEvenBeyondCamelsDefaultOfTwenty() {
        CountDownLatch together = new CountDownLatch(24);
        service.answer = request -> {
            together.countDown();
            return together.await(8, SECONDS) ? 204 : 400;
        };
        drover.property("webhook.consumers", "24");
        drover.send("webhooks", numbers(24));

        assertThat(drover.deadLetters("webhooks")).isEmpty();
        assertThat(service.requests).hasSize(24);
    }

    @Test
    void anOutageOpensTheBreakerAndAfterwardsEveryMessageIsDeliveredOnce() {
        service.answer = request -> 503;
        drover.send("webhooks", numbers(200));
        DroverRoute route = DroverRoute.find(drover.context(), "webhook").orElseThrow();
        await().atMost(30, SECONDS).until(() -> route.status().state() == RouteStatus.State.BREAKER_OPEN);
        assertThat(service.requests).hasSizeLessThan(200);

        Queue<String> accepted = new ConcurrentLinkedQueue<>();
        service.answer = request -> {
            accepted.add(request.body());
            return 204;
        };

        assertThat(drover.deadLetters("webhooks")).isEmpty();
        assertThat(accepted).containsExactlyInAnyOrder(numbers(200));
        assertThat(route.status().state()).isEqualTo(RouteStatus.State.RUNNING);
    }

    private static String[] numbers(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toArray(String[]::new);
    }
}
