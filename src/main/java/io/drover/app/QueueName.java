package io.drover.app;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Accepts the name of exactly one queue. ActiveMQ would read the others as patterns, lists, options or topics. */
public final class QueueName implements ITypeConverter<String> {
    @Override
    public String convert(String name) {
        if (name.matches("(?i)((competing|dispatcher|activemq|jms|queue|topic):)+.*|.*://.*")) {
            throw new TypeConversionException("\"" + name + "\" is an endpoint. Give only a queue's name, as in \""
                    + name.replaceFirst(".*[:/]", "") + "\"");
        }
        if (!name.matches("[^*>,?\\p{Cntrl}]+") || !name.equals(name.strip())) {
            throw new TypeConversionException(
                    "\"" + name + "\" must name one queue, with none of * > , ? and no space at either end");
        }
        return name;
    }
}
