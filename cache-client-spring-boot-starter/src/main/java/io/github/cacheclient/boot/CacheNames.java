package io.github.cacheclient.boot;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.annotation.AnnotationCacheOperationSource;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Finds the cache that an environment variable means. A variable can spell {@code shop-type} only as {@code SHOPTYPE},
 * so the real name has to come from the application's annotations, or from {@code spring.cache.cache-names}.
 */
final class CacheNames {
    private final SingletonSupplier<Set<String>> declared;

    CacheNames(ListableBeanFactory beans, Environment environment) {
        this.declared = SingletonSupplier.of(() -> declaredIn(beans, environment));
    }

    /** Returns the name of the cache that {@code fromVariable} spells, or that text itself if there is none. */
    String resolve(String fromVariable) {
        List<String> matches = declared.obtain().stream()
                .filter(name -> name.toLowerCase(Locale.ROOT)
                        .replaceAll("[^a-z0-9]", "")
                        .equals(fromVariable))
                .toList();
        if (matches.isEmpty() || matches.contains(fromVariable)) {
            return fromVariable;
        }
        if (matches.size() > 1) {
            throw new BadSettingException("The variables CACHECLIENT_REGIONS_" + fromVariable.toUpperCase(Locale.ROOT)
                    + "_* could mean any of the caches " + matches
                    + ": declare the region in a file, by its exact name");
        }
        return matches.get(0);
    }

    private static Set<String> declaredIn(ListableBeanFactory beans, Environment environment) {
        Set<String> names = new TreeSet<>(Binder.get(environment)
                .bind("spring.cache.cache-names", Bindable.listOf(String.class))
                .orElse(List.of()));
        AnnotationCacheOperationSource annotations = new AnnotationCacheOperationSource(false);
        for (String bean : beans.getBeanDefinitionNames()) {
            Class<?> type = beans.getType(bean, false);
            if (type != null) {
                addNames(ClassUtils.getUserClass(type), annotations, names);
            }
        }
        return names;
    }

    private static void addNames(Class<?> type, AnnotationCacheOperationSource annotations, Set<String> names) {
        for (Method method : ReflectionUtils.getAllDeclaredMethods(type)) {
            Collection<CacheOperation> operations = annotations.getCacheOperations(method, type);
            if (operations != null) {
                operations.forEach(operation -> names.addAll(operation.getCacheNames()));
            }
        }
    }
}
