package io.drover.examples;

import com.fasterxml.jackson.databind.JsonNode;
import io.drover.DeadLetterException;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Locale;

/** Turns an order's JSON into an {@link Order}. */
public final class ParseOrder {
    public Order parse(String body) {
        JsonNode json = Json.read(body);
        List<Order.Line> lines = new ArrayList<>();
        for (JsonNode line : json.path("lines")) {
            lines.add(new Order.Line(
                    Json.text(line, "sku"), Json.whole(line, "quantity"), Json.decimal(line, "unitPrice")));
        }
        return new Order(Json.text(json, "id"), currency(Json.text(json, "currency")), List.copyOf(lines));
    }

    private static Currency currency(String code) {
        try {
            return Currency.getInstance(code.strip().toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new DeadLetterException("currency is \"" + code + "\", but must be a code such as EUR", e);
        }
    }
}
