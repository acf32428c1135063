package adopters.books;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import adopters.Running;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.testkit.RedisServer;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The client asks Hibernate by reflection whether a request holds a connection, so each Hibernate must be tried. */
class OpenInViewTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    @Test
    void onlyARequestThatHasQueriedLoadsWithoutWaiting() {
        try (RedisServer redis = RedisServer.start();
                Running application = Running.start(BookApplication.class, redis, false)) {
            CacheClient client = application.bean(CacheClient.class);
            CacheRegion<Long, String> titles = client.region("title:", String.class);
            CompletableFuture<String> slowLoad = new CompletableFuture<>();
            AtomicInteger loading = new AtomicInteger();
            List<CompletableFuture<String>> holders = Stream.of(1L, 2L)
                    .map(id -> titles.async().get(id, missing -> {
                        loading.incrementAndGet();
                        return slowLoad;
                    }))
                    .toList();
            await().until(() -> loading.get() == holders.size());

            CompletableFuture<String> connected = request(application, () -> {
                application.bean(Books.class).count();
                return titles.get(1L, id -> "own load");
            });
            assertThat(connected).succeedsWithin(PATIENCE).isEqualTo("own load");

            CompletableFuture<String> idle = request(application, () -> titles.get(2L, id -> "own load"));
            await().until(() -> idle.isDone()
                    || client.extension().regions().stream().anyMatch(region -> region.count(Count.WAITS) > 0));
            slowLoad.complete("shared load");

            assertThat(idle).succeedsWithin(PATIENCE).isEqualTo("shared load");
            assertThat(holders.get(1)).succeedsWithin(PATIENCE).isEqualTo("shared load");
        }
    }

    /** Runs a controller on a thread that has a session bound to it, as Spring's open-in-view interceptor does. */
    private static CompletableFuture<String> request(Running application, Supplier<String> controller) {
        EntityManagerFactory hibernate = application.bean(EntityManagerFactory.class);
        return CompletableFuture.supplyAsync(() -> {
            EntityManager session = hibernate.createEntityManager();
            TransactionSynchronizationManager.bindResource(hibernate, new EntityManagerHolder(session));
            try {
                return controller.get();
            } finally {
                TransactionSynchronizationManager.unbindResource(hibernate);
                session.close();
            }
        });
    }
}
