package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DroverHeaders;
import io.drover.DroverRoute;
import java.io.IOException;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorHandlerTest extends OnABroker {
    private static final String OUT = "activemq:queue:out";
    private static final String ERRORS = "activemq:queue:errors";

    private static void handleWith(RouteBuilder r, String handler, String target) {
        if (handler.equals("deadLetterChannel")) {
            r.errorHandler(r.deadLetterChannel(target));
        } else {
            r.onException(Exception.class).handled(true).to(target);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"deadLetterChannel", "onException"})
    void aHandledFailureCommitsTheHandlersSendsAndNotThePartialWork(String handler) throws Exception {
        broker.send("in", "order");
        DroverRoute route = start(r -> {
            handleWith(r, handler, ERRORS);
            r.from(in(COMPETING, "")).to(OUT).throwException(new IllegalStateException("half done"));
        });

        assertThat(outputs(route, 1, "errors")).containsExactly("order");
        assertThat(broker.bodies("out")).isEmpty();
        assertThat(broker.depth("in")).isZero();
    }

    @ParameterizedTest
    @CsvSource({"deadLetterChannel,bean", "deadLetterChannel,direct", "onException,bean", "onException,direct"})
    void aFailureInsideTheHandlerIsAFailedAttempt(String handler, String kind) throws Exception {
        Processor broken = exchange -> {
            throw new IOException("the handler broke");
        };
        context.getRegistry().bind("broken", broken);
        broker.send("in", "order");
        start(r -> {
            handleWith(r, handler, kind + ":broken");
            r.from(in(COMPETING, "retryDelays=none")).to(OUT).throwException(new IllegalStateException("half done"));
            r.from("direct:broken").process(broken);
        });

        assertThat(onlyDeadLetter().getStringProperty(DroverHeaders.ERROR))
                .isEqualTo("java.io.IOException: the handler broke");
        assertThat(broker.bodies("out")).isEmpty();
    }

    @Test
    void aHandlerMayCatchFailuresOfItsOwn() throws Exception {
        broker.send("in", "order");
        DroverRoute route = start(r -> {
            r.errorHandler(r.deadLetterChannel("direct:careful"));
            r.from(in(COMPETING, "retryDelays=none")).throwException(new IllegalStateException("half done"));
            r.from("direct:careful")
                    .to(ERRORS)
                    .doTry()
                    .throwException(new IOException("minor"))
                    .doCatch(IOException.class)
                    .to(ERRORS)
                    .end();
        });

        assertThat(outputs(route, 1, "errors")).containsExactly("order", "order");
    }

    @Test
    void aRouteThatCatchesOrContinuesKeepsAllItsSends() throws Exception {
        broker.send("in", "order");
        DroverRoute route = start(r -> {
            r.onException(IllegalStateException.class).continued(true).to(ERRORS);
            r.from(in(COMPETING, ""))
                    .to(OUT)
                    .throwException(new IllegalStateException("go on"))
                    .doTry()
                    .to(OUT)
                    .throwException(new IOException("caught"))
                    .doCatch(IOException.class)
                    .to(OUT)
                    .end();
        });

        assertThat(outputs(route, 1, "out")).hasSize(3);
        assertThat(broker.bodies("errors")).hasSize(1);
    }

    @Test
    void aHandledFailureOfOnePartOfASplitKeepsTheOtherParts() throws Exception {
        broker.send("in", "a,bad,c");
        DroverRoute route = start(r -> {
            handleWith(r, "onException", ERRORS);
            r.from(in(COMPETING, ""))
                    .split(r.body())
                    .validate(r.body().isNotEqualTo("bad"))
                    .to(OUT);
        });

        assertThat(outputs(route, 1, "out")).containsExactly("a", "c");
        assertThat(broker.bodies("errors")).containsExactly("bad");
    }

    @Test
    void aHandledFailureOfTheLastBranchOfAMulticastKeepsTheOtherBranches() throws Exception {
        broker.send("in", "order");
        DroverRoute route = start(r -> {
            handleWith(r, "onException", ERRORS);
            r.from(in(COMPETING, "")).multicast().to(OUT).throwException(new IllegalStateException("last branch"));
        });

        assertThat(outputs(route, 1, "errors")).containsExactly("order");
        assertThat(broker.bodies("out")).containsExactly("order");
    }

    @EachScheme
    void errorsDoNotShrinkThePool(String scheme) throws Exception {
        sendNumbers(10);
        DroverRoute route = start(r -> r.from(in(scheme, "retryDelays=10ms&" + threads(scheme, 2)))
                .process(exchange -> {
                    if (attempt(exchange) == 1) {
                        Thread.currentThread().interrupt();
                        throw new StackOverflowError();
                    }
                })
                .to(OUT));

        assertThat(outputs(route, 10, "out")).containsExactlyInAnyOrderElementsOf(numbers(10));
        assertThat(route.status().consumers()).hasSize(2);
    }
}
