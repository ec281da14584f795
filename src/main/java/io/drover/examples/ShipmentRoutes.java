package io.drover.examples;

import org.apache.camel.builder.RouteBuilder;

/** Competing consumers in the Java DSL. The settings file names this class, and that is what runs it. */
public final class ShipmentRoutes extends RouteBuilder {
    @Override
    public void configure() {
        from("competing:activemq:queue:shipments?concurrentConsumers=2")
                .routeId("shipments")
                .bean(new QuoteShipment())
                .to("activemq:queue:shipments.quoted");
    }
}
