package io.github.cacheclient.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.sample.RunningSample.Answer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stops the whole app, in a JVM of its own, in the middle of a drill. */
class ShutdownIT {
    @ParameterizedTest
    @CsvSource({
        "redis-down/unprotected, lengthMillis",
        "redis-down/unprotected, Redis killed",
        "redis-down/protected, Redis killed",
        "redis-down/protected, Redis back",
        "update-race/protected, \"update\"",
        "writer-dies/protected, writer commits"
    })
    void theDrillEndsEarlyAndNoRedisIsLeft(String drill, String moment, @TempDir Path folder) throws Exception {
        try (ChildJvm app = new ChildJvm(folder, SampleApplication.class, "--server.port=0")) {
            String url = app.awaitOutput("http://127.0.0.1:\\d+(?=/)");
            assertThat(app.redisProcesses()).hasSize(1);
            CompletableFuture<Answer> run = RunningSample.call("POST", url + "/drills/" + drill + "?seconds=12", "");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> RunningSample.call("GET", url + "/drills", "")
                            .join()
                            .body()
                            .contains(moment));

            assertThat(app.stop()).isTrue();

            assertThat(app.redisProcesses()).isEmpty();
            assertThat(run.join().text("detail")).isEqualTo("The sample app is shutting down");
            // The Redis driver may log an error of its own, if the shutdown catches it reconnecting.
            assertThat(app.output()).doesNotContain("at io.github.cacheclient", "failed to stop it");
        }
    }
}
