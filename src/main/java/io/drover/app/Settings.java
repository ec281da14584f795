package io.drover.app;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The validated settings of one installation: defaults, then the settings file, then the environment. Immutable. */
public final class Settings {
    private final Path home;
    private final Map<Key, String> values;
    private final Properties others;

    private Settings(Path home, Map<Key, String> values, Properties others) {
        this.home = home;
        this.values = values;
        this.others = others;
    }

    /** Returns the defaults, whatever the file and the environment say. */
    public static Settings defaults(Path home) {
        return new Settings(home.toAbsolutePath().normalize(), new EnumMap<>(Key.class), new Properties());
    }

    /**
     * Reads the settings.
     *
     * @param config the settings file, or null for {@code config/application.properties} if the home has one
     * @throws UserError if a file is unreadable, a key unknown or a value wrong
     */
    public static Settings load(Path home, @Nullable Path config, Map<String, String> environment) {
        Path root = home.toAbsolutePath().normalize();
        if (!Files.isDirectory(root)) {
            throw new UserError("the home " + root + " is not a folder. Check --home and DROVER_HOME.");
        }
        Settings settings = defaults(root);
        Path file = config != null ? config : root.resolve("config/application.properties");
        if (config != null || Files.exists(file)) {
            settings.read(file);
        }
        environment.forEach(settings::override);
        return settings;
    }

    private void read(Path file) {
        String source = display(file);
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(TextFiles.read(file, source)));
        } catch (IOException | IllegalArgumentException e) {
            throw new UserError(source + ": " + UserError.reason(e) + " Write a backslash as \\\\.", e);
        }
        for (String name : new TreeSet<>(properties.stringPropertyNames())) {
            String value = properties.getProperty(name);
            String lowerCase = name.toLowerCase(Locale.ROOT);
            Optional<Key> key = find(lowerCase, Key::property);
            if (key.isPresent()) {
                values.put(key.get(), key.get().checked(value, source));
            } else if (lowerCase.startsWith("drover") || isKeyWithMisspeltPrefix(lowerCase)) {
                throw new UserError(source + ": unknown key \"" + name + "\". "
                        + Hints.nearest(lowerCase, names(Key::property), "docs/commands.md lists the keys."));
            } else {
                others.setProperty(name, value);
            }
        }
    }

    private static boolean isKeyWithMisspeltPrefix(String name) {
        int dot = name.indexOf('.');
        return dot > 0
                && find(Key.PREFIX + name.substring(dot + 1), Key::property).isPresent()
                && !Hints.nearest(name.substring(0, dot), List.of("drover"), "").isEmpty();
    }

    private void override(String variable, String value) {
        if (!variable.startsWith("DROVER_")) {
            return;
        }
        Optional<Key> key = find(variable, Key::variable);
        if (key.isPresent()) {
            values.put(key.get(), key.get().checked(value, variable));
        } else if (!variable.matches("DROVER_(HOME|DEBUG|OPTS)|.*_(SERVICE_.*|PORT|PORT_\\d.*)")) {
            // Kubernetes sets variables such as DROVER_PORT for a service of that name, so only near misses count.
            String hint = Hints.nearest(variable, names(Key::variable), "");
            if (!hint.isEmpty()) {
                throw new UserError("unknown environment variable " + variable + ". " + hint);
            }
        }
    }

    private static Optional<Key> find(String name, Function<Key, String> naming) {
        return Arrays.stream(Key.values())
                .filter(key -> naming.apply(key).equals(name))
                .findFirst();
    }

    private static List<String> names(Function<Key, String> naming) {
        return Arrays.stream(Key.values()).map(naming).toList();
    }

    /** Returns a copy with one value replaced, for a command-line option that overrides it. */
    public Settings with(Key key, String value) {
        Map<Key, String> copy = new EnumMap<>(values);
        copy.put(key, key.checked(value, "command line"));
        return new Settings(home, copy, others);
    }

    public Path home() {
        return home;
    }

    /** Returns the value or its default, which is empty for a key that has none. */
    public String text(Key key) {
        return values.getOrDefault(key, key.fallback());
    }

    public Optional<String> optional(Key key) {
        return Optional.of(text(key)).filter(value -> !value.isEmpty());
    }

    public int number(Key key) {
        return Integer.parseInt(text(key));
    }

    public boolean flag(Key key) {
        return Boolean.parseBoolean(text(key));
    }

    public long bytes(Key key) {
        return Key.Kind.bytes(text(key));
    }

    /** Returns the value as a path; a relative one starts at the home. */
    public Path path(Key key) {
        return home.resolve(text(key)).normalize();
    }

    /** Returns the file's other keys: Camel's own, and those that routes use as placeholders. */
    public Properties camelProperties() {
        Properties copy = new Properties();
        copy.putAll(others);
        return copy;
    }

    /** Returns a path as messages show it: from the home if it lies there. */
    public String display(Path path) {
        return (path.startsWith(home) ? home.relativize(path) : path).toString();
    }
}
