package adopters.authors;

import javax.cache.CacheManager;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;

/** Shares the JCache manager that Boot makes between its annotations and Hibernate's second-level cache. */
@SpringBootApplication
@EnableCaching
class AuthorApplication {
    @Bean
    HibernatePropertiesCustomizer secondLevelCache(CacheManager manager) {
        return properties -> properties.put("hibernate.javax.cache.cache_manager", manager);
    }
}
