package io.github.cacheclient.sample.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.sample.ChildJvm;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedRedisTest {
    @Test
    void aRestartDuringTheShutdownLeavesNoProcess(@TempDir Path folder) throws Exception {
        try (ChildJvm jvm = new ChildJvm(folder, RestartsWhileShuttingDown.class)) {
            jvm.awaitOutput("started");
            assertThat(jvm.redisProcesses()).hasSize(1);

            assertThat(jvm.stop()).isTrue();

            assertThat(jvm.redisProcesses()).isEmpty();
            assertThat(jvm.output()).contains("closed");
        }
    }

    /** A drill's restart can come before the application closes its Redis, or after. */
    static final class RestartsWhileShuttingDown {
        public static void main(String[] args) throws Exception {
            EmbeddedRedis redis = new EmbeddedRedis();
            redis.start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                redis.kill();
                redis.start();
                redis.close();
                redis.start();
                System.out.println("closed");
            }));
            System.out.println("started");
            Thread.currentThread().join();
        }
    }
}
