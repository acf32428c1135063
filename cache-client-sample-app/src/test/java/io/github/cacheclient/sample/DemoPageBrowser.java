package io.github.cacheclient.sample;

import java.io.File;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Headless Chromium from the PATH. Given both programs, Selenium downloads neither. */
final class DemoPageBrowser {
    private DemoPageBrowser() {}

    static ChromeDriver start() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium", "chromium-browser", "google-chrome"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--hide-scrollbars");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium refuses to start as root with its sandbox.
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING"));
        return new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    private static File onPath(String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .map(dir -> new File(dir, name)))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The browser tests need " + names[0] + " on the PATH"));
    }
}
