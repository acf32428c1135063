package io.github.cacheclient.sample;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.sample.RunningSample.Answer;
import java.awt.geom.Rectangle2D;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogEntry;

/** The page as a newcomer meets it, with the app's own settings. Screenshots go to target/screenshots. */
class DemoPageIT {
    private static final RunningSample APP = new RunningSample();
    private static final ChromeDriver BROWSER = DemoPageBrowser.start();

    @BeforeEach
    void openThePage() {
        resize(1280, 1130);
        open(APP.url());
    }

    @AfterEach
    void theBrowserReportedNoProblem() {
        BROWSER.get("about:blank");
        assertThat(browserLog()).isEmpty();
    }

    @AfterAll
    static void stop() {
        BROWSER.quit();
        APP.close();
    }

    @ParameterizedTest
    @CsvSource({
        "unknown-ids, queries, crawler arrives",
        "hot-key, queries, expiry;reload;expiry;reload",
        "mass-expiry, peak, ''",
        "redis-down, queries, Redis killed",
        "update-race, stale, update;update;update",
        "writer-dies, stale, writer commits"
    })
    void aDrillIsDrawnLiveAndProtectionHalvesItsHarm(String drill, String harm, String marks) throws IOException {
        choose(drill);
        find("#run-both").click();

        untilStatus("Running the unprotected side…");
        until(() -> figure("unprotected", "requests") > 0 && figure("unprotected", "requests") < 3000);
        untilStatus("Running the protected side…");
        untilStatus("");
        screenshot(drill);

        assertThat(figure("protected", "requests"))
                .isGreaterThanOrEqualTo(3000)
                .isEqualTo(figure("unprotected", "requests"));
        assertThat(figure("protected", harm)).isLessThan(figure("unprotected", harm) / 2);
        assertThat(figure("protected", "stale") + figure("protected", "errors")).isZero();
        assertThat(find("#protected pre").getText()).isNotBlank();
        assertThat(find("body").getText()).doesNotContainIgnoringCase("lease").doesNotContain("Lettuce");
        for (String side : List.of("unprotected", "protected")) {
            assertThat(figure(side, "peak")).isLessThanOrEqualTo(figure(side, "queries"));
            assertThat(findAll("#" + side + " text.mark").stream()
                            .map(WebElement::getText)
                            .collect(joining(";")))
                    .startsWith(marks);
        }

        resize(390, 2400);
        until(DemoPageIT::chartsFitAPhone);
        screenshot(drill + "-phone");
        assertChartTextIsReadable();
    }

    @Test
    void aReloadAndASecondTabShowTheRunAndItsResult() {
        choose("update-race");
        find("#run-both").click();
        untilStatus("Running the unprotected side…");

        BROWSER.navigate().refresh();
        untilStatus("Running the unprotected side…");
        assertThat(find("#run-both").getDomAttribute("aria-disabled")).isEqualTo("true");

        String secondTab = openTab();
        BROWSER.close();
        BROWSER.switchTo().window(secondTab);
        openThePage();
        assertThat(find("nav [aria-current]").getDomAttribute("href")).isEqualTo("#update-race");
        untilStatus("Running the protected side…");
        untilStatus("");
        assertThat(figure("unprotected", "stale")).isPositive();
        assertThat(figure("protected", "requests")).isGreaterThanOrEqualTo(3000);
    }

    @Test
    void aRefusedRunKeepsTheFiguresAndItsMessageGoesWithTheOtherDrill() {
        APP.post("/drills/unknown-ids/unprotected?seconds=1");
        choose("unknown-ids");
        until(() -> figure("unprotected", "requests") == 500);
        String figures = find("#unprotected dl").getText();

        CompletableFuture<Answer> other = APP.sendAsync("POST", "/drills/hot-key/protected?seconds=4", "");
        untilStatus("Another drill is running: A hot key expires");
        find("#unprotected button").click();
        // This is a press that comes before the page has heard of the other drill, so the app refuses it.
        BROWSER.executeScript("arguments[0].ariaDisabled = false; arguments[0].click()", find("#run-both"));
        untilStatus("");

        assertThat(other.join().status()).isEqualTo(200);
        assertThat(find("#unprotected dl").getText()).isEqualTo(figures);
        assertThat(find("#run-both").getDomAttribute("aria-disabled")).isEqualTo("false");
        assertThat(browserLog()).singleElement().asString().contains("409");
    }

    @Test
    void eachButtonHasItsOwnNameAndKeepsTheFocusThroughARun() {
        assertThat(findAll("button"))
                .extracting(WebElement::getAccessibleName)
                .containsExactly("Run both", "Run unprotected", "Run protected");
        WebElement button = find("#protected button");

        button.sendKeys(Keys.ENTER);

        untilStatus("Running the protected side…");
        assertThat(BROWSER.switchTo().activeElement()).isEqualTo(button);
        untilStatus("");
        assertThat(BROWSER.switchTo().activeElement()).isEqualTo(button);
    }

    @Test
    void onAPhoneAMessageIsOnScreenWhereverThePageIsScrolledTo() throws IOException {
        resize(390, 664);
        find("#protected button").click();
        untilStatus("Running the protected side…");
        screenshot("phone-message");

        for (int scroll : new int[] {0, 900, 9000}) {
            BROWSER.executeScript("scrollTo(0, arguments[0])", scroll);
            assertThat(BROWSER.executeScript(
                            "const box = arguments[0].getBoundingClientRect();"
                                    + " return box.height > 0 && box.top >= 0 && box.bottom <= innerHeight",
                            find("#status")))
                    .isEqualTo(true);
        }
        untilStatus("");
    }

    @Test
    void withAConfiguredRedisThePageSaysWhyItWillNotStopItAndRunsTheOthers() throws IOException {
        open(RunningSample.shared().url() + "/#redis-down");
        screenshot("configured-redis");
        assertThat(find("#status").getText()).contains("only a Redis that the sample started");
        assertThat(find("#run-both").getDomAttribute("aria-disabled")).isEqualTo("true");

        choose("writer-dies");
        find("#protected button").click();
        untilStatus("Running the protected side…");
        untilStatus("");
        assertThat(figure("protected", "queries")).isGreaterThan(1);
        assertThat(figure("protected", "stale")).isZero();
    }

    @Test
    void whenTheAppStopsThePageSaysSoAndKeepsItsFigures() {
        try (RunningSample stopping = new RunningSample()) {
            stopping.post("/drills/unknown-ids/protected?seconds=1");
            open(stopping.url());
        }

        untilStatus("The sample app does not answer. Is it still running?");
        assertThat(figure("protected", "requests")).isEqualTo(500);
        BROWSER.get("about:blank");
        assertThat(browserLog()).allMatch(line -> line.contains("Failed to load resource"));
    }

    private static boolean chartsFitAPhone() {
        return BROWSER.executeScript("return document.documentElement.scrollWidth <= 390"
                        + " && document.querySelector('line.grid').x2.baseVal.value < 390")
                .equals(true);
    }

    /** Each text is as tall as 12 px type, lies within its chart, and touches no other. */
    private static void assertChartTextIsReadable() {
        for (WebElement chart : findAll("svg")) {
            List<Rectangle2D> earlier = new ArrayList<>();
            for (WebElement text : chart.findElements(By.tagName("text"))) {
                Rectangle2D box = boxOf(text);
                assertThat(box.getHeight()).isGreaterThanOrEqualTo(12);
                assertThat(boxOf(chart).contains(box)).as(text.getText()).isTrue();
                assertThat(earlier).as(text.getText()).noneMatch(box::intersects);
                earlier.add(box);
            }
        }
    }

    private static Rectangle2D boxOf(WebElement element) {
        Rectangle box = element.getRect();
        return new Rectangle2D.Double(box.x, box.y, box.width, box.height);
    }

    /** Opens an empty tab, and stays in the present one. */
    private static String openTab() {
        String present = BROWSER.getWindowHandle();
        String opened = BROWSER.switchTo().newWindow(WindowType.TAB).getWindowHandle();
        BROWSER.switchTo().window(present);
        return opened;
    }

    private static void choose(String drill) {
        find("nav a[href='#" + drill + "']").click();
        until(() -> find("nav [aria-current]").getDomAttribute("href").equals("#" + drill));
    }

    private static void untilStatus(String text) {
        until(() -> find("#status").getText().equals(text));
    }

    /** What the browser has complained of since this was last called. */
    private static List<String> browserLog() {
        return BROWSER.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    private static List<WebElement> findAll(String selector) {
        return BROWSER.findElements(By.cssSelector(selector));
    }

    private static void open(String url) {
        BROWSER.get(url);
        until(() -> !find("#story").getText().isEmpty());
    }

    private static void resize(int width, int height) {
        BROWSER.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    private static void until(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(200))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }

    private static WebElement find(String selector) {
        return BROWSER.findElement(By.cssSelector(selector));
    }

    /** Gives -1 for a side that has not run. */
    private static long figure(String side, String name) {
        String text = find("#" + side + " [data-figure=" + name + "] dd").getText();
        return text.equals("–") ? -1 : Long.parseLong(text.replace(",", ""));
    }

    private static void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), BROWSER.getScreenshotAs(OutputType.BYTES));
    }
}
