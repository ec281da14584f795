package io.drover.app.control;

import static io.drover.app.control.Service.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DeadLetterException;
import io.drover.support.TestBroker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Level;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.plugin.StatisticsBrokerPlugin;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** Run by .ci/browser, which names the programs. Screenshots go to target/screenshots. */
@Tag("external")
class ConsoleBrowserTest {
    private static final String MARKUP = "<b id=markup>bold</b>";

    private final TestBroker broker =
            new TestBroker(it -> it.setPlugins(new BrokerPlugin[] {new StatisticsBrokerPlugin()}));
    private final CountDownLatch release = new CountDownLatch(1);
    private volatile boolean mended;
    private Service service;
    private ChromeDriver browser;

    @BeforeEach
    void start(@TempDir Path home) throws Exception {
        service = new Service(home, broker.url(), routes -> {
            routes.from("competing:activemq:queue:orders?concurrentConsumers=4&breakerThreshold=0")
                    .routeId("orders")
                    .process(this::handle)
                    .to("activemq:queue:priced");
            routes.from("dispatcher:activemq:queue:payments?performers=8&key=RAW(${header.account})&retryDelays=100ms")
                    .routeId("ledger")
                    .process(this::handle);
        });
        ChromeOptions options = new ChromeOptions()
                .setBinary(System.getProperty("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .addArguments("--user-data-dir=" + home.resolve("profile"));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium refuses to start as root with its sandbox.
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
        File driver = new File(System.getProperty("chromedriver"));
        browser = new ChromeDriver(
                new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options);
        resize(1360, 1100);
        browser.get(service.server.url());
    }

    private void handle(Exchange exchange) throws InterruptedException {
        String body = exchange.getIn().getBody(String.class);
        if (body.equals("hang")) {
            release.await();
        } else if (body.equals("timeout")) {
            throw new IllegalStateException("the bank did not answer in 2000 ms");
        } else if (body.startsWith("!") && !mended) {
            throw new DeadLetterException(body.substring(1));
        } else if (!body.startsWith("!")) {
            Thread.sleep(Long.parseLong(body));
        }
    }

    @AfterEach
    void stop() throws Exception {
        if (browser != null) {
            browser.quit();
        }
        release.countDown();
        service.close();
        broker.close();
    }

    @Test
    void anOperatorPausesScalesAndReplaysByKeyboardAloneAndMessagesStayText() throws Exception {
        broker.send("orders", "!" + MARKUP, "!" + MARKUP);
        service.problems.add("routes/x.camel.yaml:3: " + MARKUP);
        shows("#routes", "orders");
        press("#routes li:nth-child(2) button");
        shows("#causes", MARKUP);
        shows("#problems", MARKUP);

        press("#pause");
        shows("#token-dialog", "Unlock the console");
        type("wrong", Keys.ENTER);
        shows("#token-error", "not this instance's token");
        type(service.token(), Keys.ENTER);
        shows("#route-state", "Paused");
        press("#pause");
        shows("#route-state", "Running");

        tabTo("#min");
        type("6", Keys.ENTER);
        eventually(() ->
                assertThat(browser.findElements(By.cssSelector("#lanes li"))).hasSize(6));

        press("#causes .detail");
        shows("#letters", "!" + MARKUP);
        screenshot("letters");
        assertThat(browser.findElements(By.id("markup"))).isEmpty();
        type(Keys.ESCAPE);

        mended = true;
        press("#causes .replay");
        shows("#replay-dialog", "Replay 2 to orders?");
        press("#replay-dialog .primary");
        broker.awaitDepth("priced", 2);
        shows("#dead-note", "No dead letters.");

        assertThat(browser.manage().logs().get("browser").getAll())
                .filteredOn(entry -> entry.getLevel().equals(Level.SEVERE))
                .allMatch(entry -> entry.getMessage().contains("401"));
        service.server.close();
        shows("#link", "not answering");
    }

    @Test
    void aLongDeadLetterQueueIsReadOnRequest() throws Exception {
        broker.send("DLQ.payments", 2_500, (session, n) -> session.createTextMessage("x"));
        shows("#read-all", "Read the whole queue");
        press("#read-all");
        shows("#token-dialog", "Unlock the console");
        type(service.token(), Keys.ENTER);
        shows("#causes", "2,500");
    }

    @Test
    void aRouteUnderLoadShowsItsChartsStuckPerformerAndHotKeysInBothThemes() throws Exception {
        Random random = new Random(5);
        Map<Integer, String> special =
                Map.of(40, "hang", 41, "!payment 7 has no currency", 42, "timeout", 43, "!payment 9 has no currency");
        broker.send("orders", 9_000, (session, n) -> session.createTextMessage("30"));
        broker.send("payments", 20_000, (session, n) -> {
            String body = n % 997 == 500 ? "!account " + n + " is closed" : "" + (10 + random.nextInt(30));
            var message = session.createTextMessage(special.getOrDefault(n, body));
            int account = n % 50 == 40 ? 4471 : 1000 + (int) Math.pow(2_000, Math.sqrt(random.nextDouble()));
            message.setStringProperty("account", "acct-" + account);
            return message;
        });

        shows("#lanes", "stuck");
        shows("#keys", "acct-4471");
        shows("#causes", "account # is closed");
        assertThat(browser.findElements(By.cssSelector(".chart .curve"))).hasSize(2);
        assertThat(browser.executeScript(
                        "return performance.getEntriesByType('resource').every(r => r.name.startsWith(origin))"))
                .isEqualTo(true);
        screenshot("light");
        String light = browser.findElement(By.tagName("body")).getCssValue("background-color");
        browser.findElement(By.id("theme")).click();
        assertThat(browser.findElement(By.tagName("body")).getCssValue("background-color"))
                .isNotEqualTo(light);
        screenshot("dark");
        resize(420, 1500);
        eventually(() -> assertThat(browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true));
        screenshot("narrow");
    }

    private void shows(String selector, String text) {
        eventually(
                () -> assertThat(browser.findElement(By.cssSelector(selector)).getText())
                        .contains(text));
    }

    private void tabTo(String selector) {
        for (int tabs = 0;
                !Boolean.TRUE.equals(
                        browser.executeScript("return document.activeElement.matches(arguments[0])", selector));
                tabs++) {
            assertThat(tabs).as("tabs to reach " + selector).isLessThan(40);
            type(Keys.TAB);
        }
    }

    private void press(String selector) {
        tabTo(selector);
        type(Keys.ENTER);
    }

    private void type(CharSequence... keys) {
        new Actions(browser).sendKeys(keys).perform();
    }

    private void resize(int width, int height) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    private void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target/screenshots"));
        Files.write(folder.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
    }
}
