package io.drover.app.dead;

import io.drover.DroverHeaders;
import io.drover.app.MessageContent;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All of a letter as plain maps, lists, strings and numbers, for {@code show}, {@code export} and the console. */
final class LetterJson {
    private LetterJson() {}

    static Map<String, @Nullable Object> of(Letter letter) {
        MessageContent content = MessageContent.of(letter.message());
        Map<String, @Nullable Object> properties = MessageContent.properties(letter.message());
        properties.keySet().removeIf(name -> name.startsWith(DroverHeaders.PREFIX));
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("id", letter.id());
        json.put("source", letter.source());
        json.put("route", letter.text(DroverHeaders.ROUTE_ID, ""));
        json.put("failedAt", Instant.ofEpochMilli(letter.failedAt()).toString());
        json.put("attempts", letter.number(DroverHeaders.ATTEMPT, 0));
        json.put("error", letter.error());
        json.put("properties", properties);
        json.put("bodyType", content.type());
        json.put("body", content.body());
        json.put("stackTrace", letter.text(DroverHeaders.STACK_TRACE, ""));
        return json;
    }
}
