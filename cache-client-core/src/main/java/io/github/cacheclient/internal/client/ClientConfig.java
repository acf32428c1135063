package io.github.cacheclient.internal.client;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.KeyScope;
import io.github.cacheclient.LockHelper;
import io.github.cacheclient.RebuildExecutor;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.TtlJitter;
import io.github.cacheclient.internal.region.Regions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;
import org.springframework.data.redis.core.StringRedisTemplate;

/** What the builder was given, already checked. Without a {@code rebuildExecutor} the client owns one. Without a {@code template} it is disabled. */
public record ClientConfig(
        @Nullable StringRedisTemplate template,
        boolean useTemplate,
        String namespace,
        @Nullable KeyScope keyScope,
        RegionSettings defaults,
        List<Regions.Named> regions,
        Set<String> regionsInSharedTier,
        Duration lease,
        Duration redisTimeout,
        Duration outageTtl,
        boolean interop,
        CacheCodec codec,
        @Nullable RebuildExecutor rebuildExecutor,
        LockHelper lockHelper,
        TtlJitter ttlJitter,
        TaskDecorator taskDecorator,
        CacheClientBuilder.LoadObserver loadObserver) {}
