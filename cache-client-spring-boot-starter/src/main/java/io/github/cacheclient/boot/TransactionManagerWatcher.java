package io.github.cacheclient.boot;

import io.github.cacheclient.CacheClientBuilder;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.PlatformTransactionManager;

/** Watches each transaction manager bean before its first transaction, and before a proxy hides its class. */
final class TransactionManagerWatcher implements BeanPostProcessor, PriorityOrdered {

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof PlatformTransactionManager manager) {
            CacheClientBuilder.watchTransactions(manager);
        }
        return bean;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
