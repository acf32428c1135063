package io.github.cacheclient.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.sample.RunningSample.Answer;
import io.github.cacheclient.sample.embedded.EmbeddedRedis;
import io.github.cacheclient.testkit.RedisServer;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;

/** The sample as a guest in somebody's Redis. */
class ConfiguredRedisTest {
    private static final RunningSample APP = RunningSample.shared();

    @Test
    void noRedisIsStartedAndNoneIsStopped() {
        String process = RedisServer.shared().info("run_id");

        Answer refused = APP.post("/drills/redis-down/unprotected?seconds=1");

        assertThat(refused.status()).isEqualTo(409);
        assertThat(refused.text("detail")).contains("only a Redis that the sample started");
        assertThat(APP.get("/drills").body()).contains(refused.text("detail"));
        assertThat(RedisServer.shared().info("run_id")).isEqualTo(process);
        assertThatThrownBy(() -> APP.bean(EmbeddedRedis.class)).isInstanceOf(NoSuchBeanDefinitionException.class);
    }
}
