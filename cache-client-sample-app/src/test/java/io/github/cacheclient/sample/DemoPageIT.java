package io.github.cacheclient.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;

/** The page as a newcomer meets it, with the app's own settings. Screenshots go to target/screenshots. */
class DemoPageIT {
    private static final RunningSample APP = new RunningSample();
    private static final ChromeDriver BROWSER = DemoPageBrowser.start();

    @BeforeEach
    void openThePage() {
        resize(1280, 1030);
        open(APP.url());
    }

    @AfterEach
    void theBrowserReportedNoProblem() {
        assertThat(BROWSER.manage().logs().get("browser").getAll()).isEmpty();
    }

    @AfterAll
    static void stop() {
        BROWSER.quit();
        APP.close();
    }

    @ParameterizedTest
    @CsvSource({"unknown-ids,queries", "hot-key,queries", "mass-expiry,peak", "redis-down,queries", "update-race,stale"
    })
    void aDrillIsDrawnLiveAndProtectionHalvesItsHarm(String drill, String harm) throws IOException {
        find("nav a[href='#" + drill + "']").click();
        until(() -> find("nav [aria-current]").getDomAttribute("href").equals("#" + drill));
        find("#run-both").click();

        until(() -> !BROWSER.findElements(By.cssSelector("#unprotected .outline.requests"))
                .isEmpty());
        assertThat(figure("unprotected", "requests")).isBetween(1L, 2999L);
        assertThat(find("#status").getText()).contains("Running the unprotected side");
        until(() -> find("#run-both").isEnabled());
        screenshot(drill);

        assertThat(find("#status").getText()).isEmpty();
        assertThat(figure("protected", "requests"))
                .isGreaterThanOrEqualTo(3000)
                .isEqualTo(figure("unprotected", "requests"));
        assertThat(figure("protected", harm)).isLessThan(figure("unprotected", harm) / 2);
        assertThat(figure("protected", "stale") + figure("protected", "errors")).isZero();
        assertThat(find("#protected pre").getText()).isNotBlank();
    }

    @Test
    void withAConfiguredRedisThePageSaysWhyItWillNotStopIt() throws IOException {
        open(RunningSample.shared().url() + "/#redis-down");
        screenshot("configured-redis");

        assertThat(find("#status").getText()).contains("only a Redis that the sample started");
        assertThat(find("#run-both").isEnabled()).isFalse();
    }

    @Test
    void thePageFitsAPhone() throws IOException {
        resize(390, 1900);
        screenshot("phone");

        assertThat(BROWSER.executeScript("return document.documentElement.scrollWidth"))
                .isEqualTo(390L);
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
        await().pollInterval(Duration.ofMillis(500))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }

    private static WebElement find(String selector) {
        return BROWSER.findElement(By.cssSelector(selector));
    }

    private static long figure(String side, String name) {
        return Long.parseLong(
                find("#" + side + " [data-figure=" + name + "] dd").getText().replace(",", ""));
    }

    private static void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), BROWSER.getScreenshotAs(OutputType.BYTES));
    }
}
