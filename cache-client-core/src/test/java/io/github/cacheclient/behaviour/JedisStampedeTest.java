package io.github.cacheclient.behaviour;

import org.springframework.data.redis.core.StringRedisTemplate;

/** Drivers other than Lettuce go through the template's connection factory. */
class JedisStampedeTest extends StampedeTest {
    @Override
    StringRedisTemplate template() {
        return jedisTemplate();
    }
}
