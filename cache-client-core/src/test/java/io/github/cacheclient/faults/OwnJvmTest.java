package io.github.cacheclient.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.testkit.RedisServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What can be seen only from outside a JVM: its pauses, its heap and its threads. */
class OwnJvmTest extends FaultTest {
    private final RedisServer redis = own(RedisServer.start());
    private final List<String> log = new ArrayList<>();
    private Process child;

    @AfterEach
    void stopTheChild() {
        child.destroyForcibly();
    }

    @Test
    void aPauseOfOurOwnJvmIsNoOutage() throws Exception {
        start(3_000);
        assertThat(order("cache")).isEqualTo("cached");
        assertThat(order("keep-reading")).isEqualTo("reading");
        log.clear();

        // Redis is held across the pause, so the JVM wakes with a reply long overdue and not yet read.
        redis.freeze();
        pass(50);
        signal("STOP");
        pass(6_500);
        signal("CONT");
        pass(200);
        redis.thaw();

        assertThat(order("cache")).isEqualTo("cached");
        assertThat(log).noneMatch(line -> line.contains("out of reach"));
    }

    @Test
    void keepsMemoryFlatThroughALongOutageThenStopsLeavingNoThread() throws Exception {
        start(300);
        assertThat(order("cache")).isEqualTo("cached");

        redis.freeze();

        assertThat(order("flood")).isEqualTo("survived");
        assertThat(order("close")).isEqualTo("[]");
        assertThat(log).anyMatch(line -> line.contains("never confirmed"));
    }

    private void start(int timeoutMillis) throws IOException {
        child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx192m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ChildApp.class.getName(),
                        "" + redis.port(),
                        "" + timeoutMillis)
                .redirectErrorStream(true)
                .start();
    }

    private String order(String word) throws IOException {
        child.outputWriter(UTF_8).append(word).append('\n').flush();
        BufferedReader output = child.inputReader(UTF_8);
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(ChildApp.ANSWER)) {
                return line.substring(ChildApp.ANSWER.length());
            }
            log.add(line);
        }
        throw new AssertionError("The application ended:\n" + String.join("\n", log));
    }

    private void signal(String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + child.pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
