package io.github.cacheclient.sample;

import io.github.cacheclient.CacheClient;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/**
 * The sample's database is seeded afresh at each start, so shops that an earlier run left in a configured Redis may
 * be wrong. An application whose database outlives it has no need of this.
 */
@Component
class LastRunCleaner implements InitializingBean {
    private final CacheClient cacheClient;

    LastRunCleaner(CacheClient cacheClient) {
        this.cacheClient = cacheClient;
    }

    @Override
    public void afterPropertiesSet() {
        cacheClient.region("sample:shop:", Object.class).clear();
        cacheClient.region("sample:shop-pages:", Object.class).clear();
    }
}
