package io.github.cacheclient.boot.springcache;

import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.cache.interceptor.BeanFactoryCacheOperationSourceAdvisor;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.transaction.interceptor.TransactionAttributeSource;

/**
 * Puts the bridge's interceptors around annotated methods: one in the place of Spring's, and one inside the method's
 * transaction. This comes last, because of two advisors with the same order the later runs inside.
 */
@AutoConfiguration(after = CacheClientSpringCacheAutoConfiguration.class)
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnBean(RegionCacheManager.class)
public final class CacheClientInterceptorsAutoConfiguration {

    CacheClientInterceptorsAutoConfiguration() {}

    /** Being primary, this is the one that Spring's caching advisor takes. It is made before ordinary beans. */
    @Bean
    @Primary
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static CacheInterceptor cacheClientCacheInterceptor(
            @Qualifier("cacheInterceptor") CacheInterceptor springs,
            ObjectProvider<TransactionAttributeSource> transactions,
            ObjectProvider<RegionCacheManager> manager) {
        return new RegionCacheInterceptor(
                springs, new OperationsOfOneSide(springs, transactions.getIfUnique(), false), manager::getObject);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static CacheInterceptor cacheClientInnerInterceptor(
            @Qualifier("cacheInterceptor") CacheInterceptor springs,
            ObjectProvider<TransactionAttributeSource> transactions,
            ObjectProvider<RegionCacheManager> manager) {
        return new RegionCacheInterceptor(
                springs, new OperationsOfOneSide(springs, transactions.getIfUnique(), true), manager::getObject);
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

    /** An annotated bean does not inject the client, so Spring would close the client while that bean still evicts. */
    @Bean
    static SmartInitializingSingleton cacheClientShutdownOrder(
            ConfigurableListableBeanFactory beans, CacheInterceptor interceptor) {
        return () -> {
            for (String name : beans.getSingletonNames()) {
                if (beans.getSingleton(name) instanceof Advised proxy && proxy.indexOf(interceptor) >= 0) {
                    beans.registerDependentBean("cacheClientCacheManager", name);
                }
            }
        };
    }
}
