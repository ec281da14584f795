package io.drover.app.routes;

import io.drover.app.Settings;
import io.drover.app.UserError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One version of all the route files, well formed but not yet tried on Camel. */
public final class RouteSet {
    private final RouteFolder folder;
    private final Map<String, RouteFile> files = new LinkedHashMap<>();
    private final Map<String, Part> routes = new LinkedHashMap<>();
    private final Map<String, Part> beans = new LinkedHashMap<>();
    private final List<Part> globals = new ArrayList<>();

    /**
     * Reads the routes folder.
     *
     * @throws UserError with a line for each file that is unreadable or malformed
     */
    public static RouteSet read(Settings settings) {
        return new RouteSet(RouteFolder.read(settings));
    }

    RouteSet(RouteFolder folder) {
        this.folder = folder;
        List<String> problems = new ArrayList<>(folder.problems());
        folder.texts().forEach((name, text) -> {
            try {
                RouteFile file = RouteFile.parse(name, text);
                files.put(name, file);
                file.parts().forEach(this::add);
            } catch (UserError e) {
                problems.add(e.getMessage());
            }
        });
        if (!problems.isEmpty()) {
            throw new UserError(String.join("\n", problems));
        }
    }

    private void add(Part part) {
        if (part.kind() == Part.Kind.GLOBAL) {
            globals.add(part);
            return;
        }
        Part first = (part.kind() == Part.Kind.ROUTE ? routes : beans).putIfAbsent(part.name(), part);
        if (first != null) {
            throw new UserError(part.at(part.line()) + "duplicate of the one at " + first.file() + ":" + first.line()
                    + ". Rename or remove one of them.");
        }
    }

    RouteFolder folder() {
        return folder;
    }

    Map<String, Part> routes() {
        return routes;
    }

    Map<String, Part> beans() {
        return beans;
    }

    List<Part> globals() {
        return globals;
    }

    /** Returns the beans that are not as in {@code live}, with those that refer to them, however indirectly. */
    Set<String> beansChangedFrom(Map<String, Part> live) {
        Set<String> changed = new HashSet<>();
        live.forEach((name, was) -> {
            Part bean = beans.get(name);
            if (bean == null || !bean.meaning().equals(was.meaning())) {
                changed.add(name);
            }
        });
        for (boolean grew = true; grew; ) {
            grew = changed.addAll(live.values().stream()
                    .filter(bean -> changed.stream().anyMatch(bean::mentions))
                    .map(Part::name)
                    .toList());
        }
        return changed;
    }

    /** Refuses an edit that is valid by itself but can't safely replace the running version. */
    void checkCanReplace(RouteSet running) {
        for (RouteFile file : files.values()) {
            RouteFile earlier = running.files.get(file.name());
            if (earlier != null && file.isCutShortOf(earlier)) {
                throw new UserError(file.name() + ":" + file.text().lines().count()
                        + ": the file looks half-written, as it stops before the running version does."
                        + " If you removed its end on purpose, add a last line of three dots: ...");
            }
        }
        Stream.concat(onlyIn(this, running), onlyIn(running, this)).findFirst().ifPresent(global -> {
            throw needsRestart(global, "it applies to every route");
        });
        for (String name : beansChangedFrom(running.beans)) {
            Part bean = beans.get(name);
            if (bean != null && !running.refersTo(name) && !refersTo(name)) {
                throw needsRestart(bean, "no route file names it, so its users are unknown");
            }
        }
    }

    boolean refersTo(String bean) {
        return Stream.concat(routes.values().stream(), beans.values().stream()).anyMatch(part -> part.mentions(bean));
    }

    private static Stream<Part> onlyIn(RouteSet one, RouteSet other) {
        List<List<String>> others = other.globals.stream().map(Part::meaning).toList();
        return one.globals.stream().filter(global -> !others.contains(global.meaning()));
    }

    private static UserError needsRestart(Part part, String reason) {
        return new UserError(part.at(part.line()) + "this can't change while Drover runs, because " + reason
                + ". Restart Drover, or undo the edit.");
    }
}
