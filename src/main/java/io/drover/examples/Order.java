package io.drover.examples;

import java.math.BigDecimal;
import java.util.Currency;
import java.util.List;

/** An order as it passes from bean to bean. */
public record Order(String id, Currency currency, List<Line> lines) {
    /** One article of an order. */
    public record Line(String sku, int quantity, BigDecimal unitPrice) {}
}
