package io.drover.app.routes;

import io.drover.app.Key;
import io.drover.app.Settings;
import io.drover.app.TextFiles;
import io.drover.app.UserError;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What the routes folder held at one moment. Comparing contents, and not times or events, makes renames, symlink swaps
 * and network mounts all the same case.
 *
 * @param texts each file's text, by the name that messages show
 * @param problems why a file could not be read
 */
record RouteFolder(SortedMap<String, String> texts, List<String> problems) {
    /** Leaves out editors' swap, lock and backup files, and a ConfigMap's {@code ..data}. */
    private static final Pattern ROUTE_FILE = Pattern.compile("[^.#~].*\\.ya?ml", Pattern.CASE_INSENSITIVE);

    static RouteFolder read(Settings settings) {
        Path folder = settings.path(Key.ROUTES_DIR);
        SortedMap<String, String> texts = new TreeMap<>();
        List<String> problems = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, RouteFolder::isRouteFile)) {
            for (Path file : files) {
                String name = settings.display(file);
                try {
                    texts.put(name, TextFiles.read(file, name));
                } catch (UserError e) {
                    problems.add(e.getMessage());
                }
            }
        } catch (IOException e) {
            problems.add("cannot read the routes folder " + folder + ". Create it, or check --home and "
                    + Key.ROUTES_DIR.property() + ".");
        }
        return new RouteFolder(texts, problems);
    }

    private static boolean isRouteFile(Path file) {
        return ROUTE_FILE.matcher(file.getFileName().toString()).matches();
    }
}
