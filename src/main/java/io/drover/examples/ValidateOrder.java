package io.drover.examples;

import io.drover.DeadLetterException;

/** Dead-letters an order that is well formed but can't be fulfilled. */
public final class ValidateOrder {
    public void validate(Order order) {
        if (order.lines().isEmpty()) {
            throw new DeadLetterException("the order has no lines");
        }
        if (order.currency().getDefaultFractionDigits() < 0) {
            throw new DeadLetterException("currency is " + order.currency() + ", which is not money");
        }
        for (Order.Line line : order.lines()) {
            if (line.quantity() < 1) {
                throw new DeadLetterException("quantity is " + line.quantity() + ", but must be at least 1");
            }
            if (line.unitPrice().signum() < 0) {
                throw new DeadLetterException(
                        "unitPrice is " + line.unitPrice().toPlainString() + ", but must not be negative");
            }
        }
    }
}
