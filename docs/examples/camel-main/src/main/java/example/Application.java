package example;

import org.apache.camel.main.Main;

/** camel-main reads application.properties and the routes under camel/ by itself. */
public final class Application {
    private Application() {}

    public static void main(String[] args) throws Exception {
        new Main().run(args);
    }
}
