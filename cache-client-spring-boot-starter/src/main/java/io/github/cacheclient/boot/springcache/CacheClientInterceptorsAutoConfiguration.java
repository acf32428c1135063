package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.extension.ClientExtension;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.BeanFactoryCacheOperationSourceAdvisor;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.transaction.interceptor.TransactionAttributeSource;

/**
 * Puts the bridge's interceptors around annotated methods: one in the place of Spring's, and one inside the method's
 * transaction. This comes last, because of two advisors with the same order the later runs inside.
 */
@AutoConfiguration(
        after = CacheClientSpringCacheAutoConfiguration.class,
        afterName = {
            CacheClientSpringCacheAutoConfiguration.BOOTS_CACHING,
            CacheClientSpringCacheAutoConfiguration.BOOT_4S_CACHING
        })
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnBean(Adoption.class)
public final class CacheClientInterceptorsAutoConfiguration {
    static final String OWN_MANAGER = "cacheClientCacheManager";

    CacheClientInterceptorsAutoConfiguration() {}

    /** Boot 4 makes no manager without its cache module, and nothing then reads the settings for one. */
    @Bean(OWN_MANAGER)
    @ConditionalOnMissingBean(CacheManager.class)
    static RegionCacheManager onlyCacheManager(
            CacheClient client, ConfigurableListableBeanFactory beans, Environment environment) {
        if (Adoption.configuresRedisCaches(beans, environment)) {
            throw new IllegalStateException("The application has spring.cache.redis.*, a RedisCacheConfiguration or"
                    + " cache-client.spring-cache.coexist, but no RedisCacheManager to apply them: add"
                    + " spring-boot-starter-cache, declare that manager, or remove them");
        }
        return new RegionCacheManager(client.extension());
    }

    /** Beside another manager, this one serves only the annotations and beans that name it. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnBean(CacheManager.class)
    @ConditionalOnMissingBean(RegionCacheManager.class)
    static class BesideAnotherManager {
        @Bean(name = OWN_MANAGER, autowireCandidate = false)
        static RegionCacheManager namedCacheManager(CacheClient client) {
            return new RegionCacheManager(client.extension());
        }
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static TransactionSides cacheClientTransactionSides(
            @Qualifier("cacheInterceptor") CacheInterceptor springs,
            ObjectProvider<TransactionAttributeSource> transactions,
            BeanFactory beans) {
        return new TransactionSides(springs, transactions.getIfUnique(), beans);
    }

    /** Being primary, this is the one that Spring's caching advisor takes. It is made before ordinary beans. */
    @Bean
    @Primary
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static CacheInterceptor cacheClientCacheInterceptor(
            @Qualifier("cacheInterceptor") CacheInterceptor springs,
            TransactionSides sides,
            ObjectProvider<CacheClient> client) {
        return new RegionCacheInterceptor(springs, sides.operationsOutside(), () -> isEnabled(client.getObject()));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static CacheInterceptor cacheClientInnerInterceptor(
            @Qualifier("cacheInterceptor") CacheInterceptor springs,
            TransactionSides sides,
            ObjectProvider<CacheClient> client) {
        return new RegionCacheInterceptor(springs, sides.operationsInside(), () -> isEnabled(client.getObject()));
    }

    /** Advises all that Spring's advisor does, so that no method which the outer interceptor passes over is missed. */
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BeanFactoryCacheOperationSourceAdvisor cacheClientInnerAdvisor(
            CacheOperationSource cacheOperationSource,
            @Qualifier("cacheClientInnerInterceptor") CacheInterceptor inner) {
        BeanFactoryCacheOperationSourceAdvisor advisor = new BeanFactoryCacheOperationSourceAdvisor();
        advisor.setCacheOperationSource(cacheOperationSource);
        advisor.setAdvice(inner);
        return advisor;
    }

    /**
     * Neither an annotated bean nor the application's manager injects the client, so Spring would close the client while
     * they still evict.
     */
    @Bean
    static SmartInitializingSingleton cacheClientShutdownOrder(
            ConfigurableListableBeanFactory beans, CacheInterceptor interceptor) {
        return () -> {
            String client = beans.resolveNamedBean(CacheClient.class).getBeanName();
            for (String name : beans.getSingletonNames()) {
                Object bean = beans.getSingleton(name);
                if (bean instanceof CacheManager
                        || (bean instanceof Advised proxy && proxy.indexOf(interceptor) >= 0)) {
                    beans.registerDependentBean(client, name);
                }
            }
        };
    }

    /** A mocked client has no extension. */
    private static boolean isEnabled(CacheClient client) {
        ClientExtension extension = client.extension();
        return extension != null && extension.enabled();
    }
}
