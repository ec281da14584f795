package io.drover.app.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.drover.app.MessageContent;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.activemq.command.ActiveMQMessage;
import org.jspecify.annotations.Nullable;

/** Writes a message as one line, or gives nothing where a line would misstate it. */
interface LineFormat {
    Optional<String> line(ActiveMQMessage message);

    /** The body alone, if it is one line of text. */
    static LineFormat body() {
        return message -> text(message).filter(text -> text.indexOf('\n') < 0 && text.indexOf('\r') < 0);
    }

    /** Id, properties and body, for any message. */
    static LineFormat json() {
        ObjectMapper mapper = new ObjectMapper();
        return message -> {
            MessageContent content = MessageContent.of(message);
            Map<String, @Nullable Object> json = new LinkedHashMap<>();
            json.put("id", message.getJMSMessageID());
            json.put("properties", MessageContent.properties(message));
            json.put("bodyType", content.type());
            json.put("body", content.body());
            try {
                return Optional.of(mapper.writeValueAsString(json));
            } catch (JsonProcessingException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private static Optional<String> text(ActiveMQMessage message) {
        try {
            if (message instanceof TextMessage text) {
                return Optional.of(Objects.requireNonNullElse(text.getText(), ""));
            }
            if (message instanceof BytesMessage) {
                byte[] bytes = Objects.requireNonNullElse(message.getBody(byte[].class), new byte[0]);
                return Optional.of(
                        UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
            }
            return Optional.empty();
        } catch (JMSException | CharacterCodingException notText) {
            return Optional.empty();
        }
    }
}
