package io.drover.component;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DroverHeaders;
import io.drover.DroverRoute;
import io.drover.RouteStatus;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.camel.ExchangePattern;
import org.junit.jupiter.api.Test;

class RequestReplyTest extends OnABroker {
    private void request(Destination replyTo, String correlation) throws JMSException {
        broker.send("in", 1, (session, number) -> {
            Message message = session.createTextMessage("ping");
            message.setJMSReplyTo(replyTo);
            message.setJMSCorrelationID(correlation);
            return message;
        });
    }

    @EachScheme
    void aRequestGetsOneReplyCorrelatedToItsFirstIdAndItsForwardsAreNoRequests(String scheme) throws Exception {
        request(new ActiveMQQueue("replies"), null);
        String firstId = broker.browse("in").get(0).getJMSMessageID();
        DroverRoute route = start(r -> r.from(in(scheme, "retryDelays=10ms"))
                .to("activemq:queue:out")
                .process(OnABroker::failFirstAttempt)
                .setBody()
                .constant("pong"));

        assertThat(outputs(route, 1, "replies")).containsExactly("pong");
        Message reply = broker.browse("replies").get(0);
        assertThat(reply.getJMSCorrelationID()).isEqualTo(firstId);
        assertThat(reply.propertyExists(DroverHeaders.MESSAGE_ID)).isFalse();
        assertThat(broker.browse("out"))
                .singleElement()
                .satisfies(forward -> assertThat(forward.getJMSReplyTo()).isNull());
    }

    @Test
    void aReplyKeepsTheRequestsCorrelationId() throws Exception {
        request(new ActiveMQQueue("replies"), "mine");
        DroverRoute route = start(r -> r.from(in(COMPETING, "")).setBody().constant("pong"));

        assertThat(outputs(route, 1, "replies")).containsExactly("pong");
        assertThat(broker.browse("replies").get(0).getJMSCorrelationID()).isEqualTo("mine");
    }

    @Test
    void disableReplyToReachesTheWrappedEndpoint() throws Exception {
        request(new ActiveMQQueue("replies"), null);
        DroverRoute route = start(
                r -> r.from(in(COMPETING, "disableReplyTo=true")).setBody().constant("pong"));

        assertThat(outputs(route, 1, "replies")).isEmpty();
    }

    @EachScheme
    void aVanishedReplyQueueIsCountedAndFailsNothing(String scheme) throws Exception {
        try (Connection connection = broker.factory().createConnection()) {
            request(connection.createSession().createTemporaryQueue(), null);
        }
        DroverRoute route = start(r -> r.from(in(scheme, "")).to("activemq:queue:out"));

        assertThat(outputs(route, 1, "out")).containsExactly("ping");
        assertThat(route.status().totals()).isEqualTo(new RouteStatus.Totals(1, 0, 0, 1, 0, 0, 0, 1));
    }

    @Test
    void aDeliberateRequestLeavesAtOnceAndLaterSendsAreStillHeld() throws Exception {
        broker.send("in", "ping");
        DroverRoute route = start(r -> {
            r.from(in(COMPETING, "retryDelays=10ms"))
                    .to(ExchangePattern.InOut, "activemq:queue:service?receiveTimeout=50")
                    .to("activemq:queue:out")
                    .process(OnABroker::failFirstAttempt);
            r.from("dispatcher:activemq:queue:service").setBody().simple("${body} answered");
        });

        assertThat(outputs(route, 1, "out")).containsExactly("ping answered");
    }
}
