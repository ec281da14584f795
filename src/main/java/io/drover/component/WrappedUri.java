package io.drover.component;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.util.URISupport;

/**
 * A Drover URI, cut into Drover's own options and the JMS URI that it wraps. The rest of the query passes on as it was
 * written, so a selector means what it would without the prefix.
 *
 * @param passedNames the names of the options that pass on
 */
record WrappedUri(String jmsUri, Map<Option, String> own, List<String> passedNames) {

    static WrappedUri parse(String uri) {
        String rest = uri.substring(uri.indexOf(':') + 1).replaceFirst("^//", "");
        int mark = rest.indexOf('?');
        Map<Option, String> own = new EnumMap<>(Option.class);
        List<String> passed = new ArrayList<>();
        List<String> passedNames = new ArrayList<>();
        for (String pair : mark < 0 ? List.<String>of() : pairs(rest.substring(mark + 1))) {
            int equals = pair.indexOf('=');
            String name = equals < 0 ? pair : pair.substring(0, equals);
            Optional<Option> option = Option.named(name);
            if (option.isEmpty()) {
                passed.add(pair);
                passedNames.add(name);
            } else if (own.put(option.get(), equals < 0 ? "" : decode(pair.substring(equals + 1))) != null) {
                throw new IllegalArgumentException("option \"" + option.get().label() + "\" is given twice.");
            }
        }
        String path = mark < 0 ? rest : rest.substring(0, mark);
        return new WrappedUri(passed.isEmpty() ? path : path + "?" + String.join("&", passed), own, passedNames);
    }

    /** Splits a query at each {@code &} that is not inside {@code RAW()}. */
    private static List<String> pairs(String query) {
        var raw = URISupport.scanRaw(query);
        List<String> pairs = new ArrayList<>();
        int start = 0;
        for (int at = 0; at <= query.length(); at++) {
            if (at == query.length() || (query.charAt(at) == '&' && !URISupport.isRaw(at, raw))) {
                if (at > start) {
                    pairs.add(query.substring(start, at));
                }
                start = at + 1;
            }
        }
        return pairs;
    }

    private static String decode(String value) {
        if (isRaw(value)) {
            return withoutRaw(value);
        }
        // A per cent sign that starts no escape stands for itself, as it does elsewhere in Camel's URIs.
        return withoutRaw(URLDecoder.decode(value.replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8));
    }

    static String withoutRaw(String value) {
        return isRaw(value) ? value.substring("RAW(".length(), value.length() - 1) : value;
    }

    private static boolean isRaw(String value) {
        return (value.startsWith("RAW(") && value.endsWith(")")) || (value.startsWith("RAW{") && value.endsWith("}"));
    }
}
