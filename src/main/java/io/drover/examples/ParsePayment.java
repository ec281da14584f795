package io.drover.examples;

import com.fasterxml.jackson.databind.JsonNode;
import io.drover.DeadLetterException;
import java.math.BigDecimal;
import java.util.Locale;

/** Turns a payment's JSON into a {@link Payment}. */
public final class ParsePayment {
    public Payment parse(String body) {
        JsonNode json = Json.read(body);
        BigDecimal amount = Json.decimal(json, "amount");
        if (amount.signum() <= 0 || amount.scale() > 2) {
            throw new DeadLetterException(
                    "amount is " + amount.toPlainString() + ", but must be positive, with at most 2 decimals");
        }
        String type = Json.text(json, "type").strip().toLowerCase(Locale.ROOT);
        return new Payment(Json.text(json, "account"), type, amount.setScale(2));
    }
}
