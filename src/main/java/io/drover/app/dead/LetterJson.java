package io.drover.app.dead;

import io.drover.DroverHeaders;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.activemq.command.ActiveMQMapMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.util.ByteSequence;
import org.apache.activemq.util.ByteSequenceData;
import org.jspecify.annotations.Nullable;

/** All of a letter as plain maps, lists, strings and numbers, for {@code show}, {@code export} and the console. */
final class LetterJson {
    private LetterJson() {}

    static Map<String, @Nullable Object> of(Letter letter) throws JMSException {
        // Reading a body moves a message's cursor and can change how it is held, and the original may be sent on.
        ActiveMQMessage message = (ActiveMQMessage) letter.message().copy();
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("id", letter.id());
        json.put("source", letter.source());
        json.put("route", letter.text(DroverHeaders.ROUTE_ID, ""));
        json.put("failedAt", Instant.ofEpochMilli(letter.failedAt()).toString());
        json.put("attempts", letter.number(DroverHeaders.ATTEMPT, 0));
        json.put("error", letter.error());
        json.put("properties", properties(letter));
        try {
            putBody(message, json);
        } catch (JMSException | RuntimeException unreadable) {
            // A body that can't be read may be the very reason why this is a dead letter.
            json.put("bodyType", "unreadable");
            json.put("body", raw(letter.message()));
        }
        json.put("stackTrace", letter.text(DroverHeaders.STACK_TRACE, ""));
        return json;
    }

    private static Map<String, @Nullable Object> properties(Letter letter) {
        ActiveMQMessage message = letter.message();
        Map<String, @Nullable Object> all = new TreeMap<>();
        all.put("JMSCorrelationID", message.getJMSCorrelationID());
        all.put("JMSPriority", message.getJMSPriority());
        all.put("JMSReplyTo", plain(message.getJMSReplyTo()));
        all.put("JMSType", message.getJMSType());
        all.put("JMSXGroupID", message.getGroupID());
        all.put("JMSXGroupSeq", message.getGroupSequence() == 0 ? null : message.getGroupSequence());
        all.values().removeIf(Objects::isNull);
        letter.properties().forEach((name, value) -> {
            if (!name.startsWith(DroverHeaders.PREFIX)) {
                all.put(name, plain(value));
            }
        });
        return all;
    }

    private static void putBody(ActiveMQMessage message, Map<String, @Nullable Object> json) throws JMSException {
        String type = "none";
        Object body = null;
        if (message instanceof TextMessage text) {
            type = "text";
            body = text.getText();
        } else if (message instanceof BytesMessage) {
            type = "bytes";
            body = plain(message.getBody(byte[].class));
        } else if (message instanceof ActiveMQMapMessage map) {
            type = "map";
            body = plain(map.getContentMap());
        } else if (message instanceof StreamMessage stream) {
            type = "stream";
            body = items(stream);
        } else if (message instanceof ObjectMessage) {
            // Deserializing would run the sender's choice of code.
            type = "object";
            body = raw(message);
        }
        json.put("bodyType", type);
        json.put("body", body);
    }

    private static List<@Nullable Object> items(StreamMessage stream) throws JMSException {
        List<@Nullable Object> items = new ArrayList<>();
        stream.reset();
        try {
            while (true) {
                items.add(plain(stream.readObject()));
            }
        } catch (MessageEOFException end) {
            return items;
        }
    }

    private static @Nullable Object raw(ActiveMQMessage message) {
        ByteSequence content = message.getContent();
        return content == null ? null : plain(ByteSequenceData.toByteArray(content));
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (value instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> entries = new TreeMap<>();
            map.forEach((name, entry) -> entries.put(String.valueOf(name), plain(entry)));
            return entries;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(LetterJson::plain).toList();
        }
        return value == null || value instanceof Number || value instanceof Boolean ? value : value.toString();
    }
}
