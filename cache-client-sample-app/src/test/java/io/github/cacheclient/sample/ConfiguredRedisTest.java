package io.github.cacheclient.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.sample.RunningSample.Answer;
import io.github.cacheclient.sample.embedded.EmbeddedRedis;
import io.github.cacheclient.testkit.RedisServer;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.data.redis.core.StringRedisTemplate;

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

    @Test
    void aDrillTouchesOnlyTheSamplesOwnKeys() {
        StringRedisTemplate redis = APP.bean(StringRedisTemplate.class);
        redis.opsForValue().set("cache:shop:1", "somebody's");

        assertThat(APP.post("/drills/unknown-ids/unprotected?seconds=1").status())
                .isEqualTo(200);

        assertThat(redis.opsForValue().get("cache:shop:1")).isEqualTo("somebody's");
        assertThat(redis.keys("*"))
                .filteredOn(key -> !key.startsWith("sample:") && !key.startsWith("cache-client:"))
                .containsExactly("cache:shop:1");
    }
}
