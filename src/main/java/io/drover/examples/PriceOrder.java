package io.drover.examples;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Prices an order in exact decimals: 5% off a line of ten or more, then 20% tax. */
public final class PriceOrder {
    private static final int BULK_QUANTITY = 10;
    private static final BigDecimal BULK_FACTOR = new BigDecimal("0.95");
    private static final BigDecimal TAX_RATE = new BigDecimal("0.20");

    record Priced(String id, String currency, BigDecimal net, BigDecimal tax, BigDecimal total) {}

    /** Returns the priced order as JSON. Each line is rounded, as an invoice shows it, so that the lines add up. */
    public String price(Order order) {
        int decimals = order.currency().getDefaultFractionDigits();
        BigDecimal net = BigDecimal.ZERO;
        for (Order.Line line : order.lines()) {
            BigDecimal amount = line.unitPrice().multiply(BigDecimal.valueOf(line.quantity()));
            if (line.quantity() >= BULK_QUANTITY) {
                amount = amount.multiply(BULK_FACTOR);
            }
            net = net.add(amount.setScale(decimals, RoundingMode.HALF_UP));
        }
        BigDecimal tax = net.multiply(TAX_RATE).setScale(decimals, RoundingMode.HALF_UP);
        return Json.write(new Priced(order.id(), order.currency().getCurrencyCode(), net, tax, net.add(tax)));
    }
}
