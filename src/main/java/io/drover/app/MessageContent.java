package io.drover.app;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.activemq.command.ActiveMQMapMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.util.ByteSequence;
import org.apache.activemq.util.ByteSequenceData;
import org.jspecify.annotations.Nullable;

/**
 * A message's body as plain maps, lists, strings and numbers, ready for JSON. Bytes are Base64.
 *
 * @param type text, bytes, map, stream, object, none or unreadable
 */
public record MessageContent(String type, @Nullable Object body) {
    public static MessageContent of(ActiveMQMessage message) {
        try {
            // Reading a body moves a message's cursor and can change how it is held, and the original may be sent on.
            return read((ActiveMQMessage) message.copy());
        } catch (JMSException | RuntimeException unreadable) {
            return new MessageContent("unreadable", raw(message));
        }
    }

    /** Returns the properties and the JMS headers that a sender sets. */
    public static Map<String, @Nullable Object> properties(ActiveMQMessage message) {
        Map<String, @Nullable Object> all = new TreeMap<>();
        all.put("JMSCorrelationID", message.getJMSCorrelationID());
        all.put("JMSPriority", message.getJMSPriority());
        all.put("JMSReplyTo", plain(message.getJMSReplyTo()));
        all.put("JMSType", message.getJMSType());
        all.put("JMSXGroupID", message.getGroupID());
        all.put("JMSXGroupSeq", message.getGroupSequence() == 0 ? null : message.getGroupSequence());
        all.values().removeIf(Objects::isNull);
        try {
            message.getProperties().forEach((name, value) -> all.put(name, plain(value)));
        } catch (IOException unreadable) {
            all.put("unreadable", UserError.reason(unreadable));
        }
        return all;
    }

    private static MessageContent read(ActiveMQMessage message) throws JMSException {
        if (message instanceof TextMessage text) {
            return new MessageContent("text", text.getText());
        } else if (message instanceof BytesMessage) {
            return new MessageContent("bytes", plain(message.getBody(byte[].class)));
        } else if (message instanceof ActiveMQMapMessage map) {
            return new MessageContent("map", plain(map.getContentMap()));
        } else if (message instanceof StreamMessage stream) {
            return new MessageContent("stream", items(stream));
        } else if (message instanceof ObjectMessage) {
            // Deserializing would run the sender's choice of code.
            return new MessageContent("object", raw(message));
        }
        return new MessageContent("none", null);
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
            return list.stream().map(MessageContent::plain).toList();
        }
        return value == null || value instanceof Number || value instanceof Boolean ? value : value.toString();
    }
}
