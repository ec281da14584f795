package io.drover.examples;

import io.drover.DeadLetterException;
import org.apache.camel.builder.RouteBuilder;

/** The Java DSL twin of {@code routes/ledger.camel.yaml}. Run one or the other. */
public final class LedgerRoutes extends RouteBuilder {
    @Override
    public void configure() {
        Ledger ledger = new Ledger();
        from("dispatcher:activemq:queue:payments?performers=8&key=RAW(${simpleJsonpath(account)})")
                .routeId("ledger")
                .bean(new ParsePayment())
                .choice()
                .when(simple("${body.type} == 'deposit'"))
                .bean(ledger, "deposit")
                .when(simple("${body.type} == 'withdrawal'"))
                .bean(ledger, "withdraw")
                .otherwise()
                .throwException(DeadLetterException.class, "type is ${body.type}, but must be deposit or withdrawal")
                .end()
                .to("activemq:queue:payments.posted");
    }
}
