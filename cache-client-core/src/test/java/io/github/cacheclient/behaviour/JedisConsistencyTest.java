package io.github.cacheclient.behaviour;

import org.springframework.data.redis.core.StringRedisTemplate;

/** Drivers other than Lettuce go through the template's connection factory. */
class JedisConsistencyTest extends ConsistencyTest {
    @Override
    StringRedisTemplate template() {
        return jedisTemplate();
    }
}
