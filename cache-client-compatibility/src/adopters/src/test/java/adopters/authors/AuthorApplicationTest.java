package adopters.authors;

import static org.assertj.core.api.Assertions.assertThat;

import adopters.BridgeOffAndOn;
import adopters.Running;
import io.github.cacheclient.testkit.RedisServer;
import jakarta.persistence.EntityManagerFactory;
import javax.cache.CacheManager;
import org.hibernate.SessionFactory;
import org.hibernate.stat.Statistics;

class AuthorApplicationTest {

    @BridgeOffAndOn
    void jCacheStillServesHibernateAndTheAnnotations(boolean bridge) {
        try (RedisServer redis = RedisServer.start();
                Running application = Running.start(
                        AuthorApplication.class,
                        redis,
                        bridge,
                        "spring.cache.type=jcache",
                        "spring.cache.cache-names=authors,authorsByName",
                        "spring.jpa.properties.hibernate.cache.use_second_level_cache=true",
                        "spring.jpa.properties.hibernate.generate_statistics=true")) {
            Authors authors = application.bean(Authors.class);
            CacheManager jCache = application.bean(CacheManager.class);
            Statistics hibernate = application
                    .bean(EntityManagerFactory.class)
                    .unwrap(SessionFactory.class)
                    .getStatistics();
            authors.save(new Author(1, "Austen"));
            hibernate.clear();

            for (int round = 0; round < 3; round++) {
                assertThat(authors.findById(1L).orElseThrow().name).isEqualTo("Austen");
                assertThat(authors.findByName("Austen").orElseThrow().id).isEqualTo(1);
            }

            assertThat(hibernate.getSecondLevelCacheHitCount()).isGreaterThanOrEqualTo(3);
            assertThat(hibernate.getPrepareStatementCount()).isEqualTo(1);
            assertThat(jCache.getCache("authors")).hasSize(1);
            assertThat(jCache.getCache("authorsByName")).hasSize(1);

            authors.save(new Author(1, "Eliot"));
            application
                    .bean(org.springframework.cache.CacheManager.class)
                    .getCache("authorsByName")
                    .evict("Austen");

            assertThat(authors.findById(1L).orElseThrow().name).isEqualTo("Eliot");
            assertThat(authors.findByName("Austen")).isEmpty();
        }
    }
}
