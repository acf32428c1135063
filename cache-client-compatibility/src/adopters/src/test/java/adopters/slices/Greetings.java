package adopters.slices;

import io.github.cacheclient.CacheClient;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.stereotype.Service;

@Service
class Greetings {
    private final CacheClient cacheClient;
    private final AtomicInteger loads = new AtomicInteger();

    Greetings(CacheClient cacheClient) {
        this.cacheClient = cacheClient;
    }

    String greeting() {
        return cacheClient.queryWithMutex("greeting:", 1, String.class, id -> "load " + loads.incrementAndGet());
    }
}
