package io.drover.examples;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.drover.DeadLetterException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads and writes the examples' messages. No retry mends a malformed one, so each mistake dead-letters it at once. */
final class Json {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private Json() {}

    static JsonNode read(@Nullable String body) {
        try {
            JsonNode json = MAPPER.readTree(body == null ? "" : body);
            if (!json.isObject()) {
                throw new DeadLetterException("the body is not a JSON object");
            }
            return json;
        } catch (JsonProcessingException e) {
            throw new DeadLetterException("the body is not valid JSON", e);
        }
    }

    static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String text(JsonNode json, String field) {
        JsonNode value = json.path(field);
        if (!(value.isTextual() || value.isIntegralNumber()) || value.asText().isBlank()) {
            throw wrong(json, field, "text");
        }
        return value.asText();
    }

    static int whole(JsonNode json, String field) {
        if (!json.path(field).isInt()) {
            throw wrong(json, field, "a whole number");
        }
        return json.path(field).intValue();
    }

    /** Takes 12.5 or "12.50". Its size is bounded, as arithmetic on 1e999999999 would never end. */
    static BigDecimal decimal(JsonNode json, String field) {
        JsonNode value = json.path(field);
        if (value.isNumber() || (value.isTextual() && value.asText().matches("-?\\d{1,12}(\\.\\d{1,4})?"))) {
            BigDecimal number = new BigDecimal(value.asText()).stripTrailingZeros();
            if (number.scale() <= 4 && (long) number.precision() - number.scale() <= 12) {
                return number;
            }
        }
        throw wrong(json, field, "a number such as 1234.50, with at most 12 digits and 4 decimals");
    }

    private static DeadLetterException wrong(JsonNode json, String field, String expected) {
        return new DeadLetterException(
                field + " is " + (json.has(field) ? json.get(field) : "missing") + ", but must be " + expected);
    }
}
