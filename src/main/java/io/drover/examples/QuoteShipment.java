package io.drover.examples;

import com.fasterxml.jackson.databind.JsonNode;
import io.drover.DeadLetterException;
import java.math.BigDecimal;

/** Picks the service for a shipment by its weight, and prices it. */
public final class QuoteShipment {
    private static final int LETTER_GRAMS = 500;
    private static final int MAX_GRAMS = 30_000;
    private static final BigDecimal LETTER = new BigDecimal("1.80");
    private static final BigDecimal PARCEL = new BigDecimal("3.90");
    private static final BigDecimal PER_STARTED_KILO = new BigDecimal("0.45");

    record Quote(String id, String service, BigDecimal price) {}

    public String quote(String body) {
        JsonNode json = Json.read(body);
        String id = Json.text(json, "id");
        int grams = Json.whole(json, "grams");
        if (grams < 1 || grams > MAX_GRAMS) {
            throw new DeadLetterException("grams is " + grams + ", but must be from 1 to " + MAX_GRAMS);
        }
        if (grams <= LETTER_GRAMS) {
            return Json.write(new Quote(id, "letter", LETTER));
        }
        BigDecimal kilos = BigDecimal.valueOf((grams + 999) / 1000);
        return Json.write(new Quote(id, "parcel", PARCEL.add(PER_STARTED_KILO.multiply(kilos))));
    }
}
