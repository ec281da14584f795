package io.drover.app.routes;

import io.drover.app.Hints;
import io.drover.app.UserError;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.ExpressionIllegalSyntaxException;
import org.apache.camel.NoSuchBeanException;
import org.apache.camel.NoSuchEndpointException;
import org.apache.camel.PropertyBindingException;
import org.apache.camel.ResolveEndpointFailedException;
import org.apache.camel.component.bean.MethodNotFoundException;
import org.apache.camel.spi.EndpointUriFactory;
import org.apache.camel.util.StringHelper;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/**
 * Turns Camel's nest of exceptions into one line with a place and a fix. Camel's own texts repeat whole routes and
 * option values, passwords included, so only names are taken from them.
 *
 * @param word what to look for in the file, to find the line
 */
public record Diagnosis(String word, String text) {
    private static final List<String> COMMON_SCHEMES = List.of(
            "competing", "dispatcher", "activemq", "jms", "direct", "bean", "sql", "http", "https", "file", "log");

    private static final Pattern UNKNOWN_OPTION = Pattern.compile("Unknown parameters=\\[\\{([^=]+)=");
    private static final Pattern PLACEHOLDER = Pattern.compile("Property with key \\[([^]]+)] not found");
    private static final Pattern UNKNOWN_KEY = Pattern.compile("(?:Unsupported field|Unknown node id): (\\S+)");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]+)\"");

    /** Describes a failure that has no place in a route file. */
    public static String describe(CamelContext context, Throwable failure) {
        return diagnose(context, failure).text();
    }

    static UserError of(CamelContext context, Part part, Throwable failure) {
        Diagnosis found = diagnose(context, failure);
        int line = markedLine(failure)
                .or(() -> found.word.isEmpty() ? Optional.empty() : part.lineOf(found.word))
                .orElse(part.line());
        return new UserError(part.at(line) + found.text, failure);
    }

    /** Returns the bean, of several created together, that a failure is about. */
    static Part failedBean(Collection<Part> beans, Exception failure) {
        return beans.stream()
                .filter(bean -> String.valueOf(failure.getMessage()).contains("bean: " + bean.name() + " ")
                        || UserError.causes(failure).stream()
                                .anyMatch(cause ->
                                        cause instanceof MarkedYamlEngineException marked && isWithin(marked, bean)))
                .findFirst()
                .orElse(beans.iterator().next());
    }

    private static boolean isWithin(MarkedYamlEngineException failure, Part part) {
        return failure.getProblemMark()
                .filter(mark -> mark.getName().equals(part.file()))
                .filter(mark -> part.leaves().stream().anyMatch(leaf -> leaf.line() == mark.getLine() + 1))
                .isPresent();
    }

    private static Optional<Integer> markedLine(Throwable failure) {
        return UserError.causes(failure).stream()
                .filter(MarkedYamlEngineException.class::isInstance)
                .flatMap(cause -> ((MarkedYamlEngineException) cause).getProblemMark().stream())
                .map(mark -> mark.getLine() + 1)
                .reduce((outer, inner) -> inner);
    }

    private static Diagnosis diagnose(CamelContext context, Throwable failure) {
        List<Throwable> causes = UserError.causes(failure);
        for (int i = causes.size() - 1; i >= 0; i--) {
            Diagnosis known = recognise(context, causes.get(i));
            if (known != null) {
                return known;
            }
        }
        Throwable root = causes.get(causes.size() - 1);
        String reason = root instanceof MarkedYamlEngineException marked ? marked.getProblem() : UserError.reason(root);
        String word = QUOTED.matcher(reason)
                .results()
                .map(quoted -> quoted.group(1))
                .findFirst()
                .orElse("");
        return new Diagnosis(word, URISupport.sanitizeUri(reason));
    }

    private static @Nullable Diagnosis recognise(CamelContext context, Throwable cause) {
        String message = String.valueOf(cause.getMessage());
        Matcher placeholder = PLACEHOLDER.matcher(message);
        Matcher option = UNKNOWN_OPTION.matcher(message);
        Matcher key = UNKNOWN_KEY.matcher(message);
        if (cause instanceof NoSuchBeanException missing && missing.getName() != null) {
            Set<String> beans =
                    context.getRegistry().findByTypeWithName(Object.class).keySet();
            return unknown("bean", missing.getName(), beans, "Define it under \"- beans:\".");
        } else if (cause instanceof NoSuchEndpointException missing) {
            return unknown("component", scheme(missing.getUri()), COMMON_SCHEMES, "Put its jar in lib/ext/.");
        } else if (cause instanceof MethodNotFoundException missing) {
            String name = missing.getMethodName();
            return new Diagnosis(
                    name, "its bean has no method \"" + name + "\". Check the name, and that it is public.");
        } else if (cause instanceof ExpressionIllegalSyntaxException wrong) {
            String reason = message.lines().findFirst().orElse("");
            return new Diagnosis(wrong.getExpression(), "wrong expression " + wrong.getExpression() + ": " + reason);
        } else if (cause instanceof ClassNotFoundException) {
            return unknown("class", message, List.of(), "Check its name, or put its jar in lib/ext/ and restart.");
        } else if (cause instanceof ResolveEndpointFailedException failed && option.find()) {
            return unknown("option", option.group(1), options(context, failed.getUri()), "Remove it.");
        } else if (cause instanceof PropertyBindingException binding && binding.getPropertyName() != null) {
            return binding(binding);
        } else if (placeholder.find()) {
            return placeholder(context, placeholder);
        } else if (cause instanceof MarkedYamlEngineException && key.find()) {
            return unknown("key", key.group(1), List.of(), "Check its spelling and its indentation.");
        }
        return null;
    }

    private static Diagnosis placeholder(CamelContext context, MatchResult found) {
        Set<String> known = context.getPropertiesComponent().loadProperties().stringPropertyNames();
        return unknown(
                "placeholder", found.group(1), known, "Set it in config/application.properties and restart Drover.");
    }

    private static Diagnosis binding(PropertyBindingException failure) {
        String name = String.valueOf(failure.getPropertyName());

        return failure.getCause() == null
                ? new Diagnosis(name, "unknown option \"" + name + "\". Check its spelling.")
                : new Diagnosis(name, "wrong value for \"" + name + "\": " + UserError.reason(failure.getCause()));
    }

    private static Set<String> options(CamelContext context, String uri) {
        EndpointUriFactory factory = context.getCamelContextExtension().getEndpointUriFactory(scheme(uri));
        return factory == null ? Set.of() : factory.propertyNames();
    }

    private static String scheme(String uri) {
        return StringHelper.before(uri, ":", uri);
    }

    private static Diagnosis unknown(String kind, String name, Collection<String> known, String fix) {
        return new Diagnosis(name, "unknown " + kind + " \"" + name + "\". " + Hints.nearest(name, known, fix));
    }
}
