package io.github.cacheclient.internal.tx;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ReflectionUtils;

/**
 * What Spring has bound to this thread says about its database connections. The classes involved are optional, so they
 * are reached by name, and each question has a safe answer for a version in which a member is missing.
 */
public final class ThreadConnections {
    private static final String JDBC_HOLDER = "org.springframework.jdbc.datasource.ConnectionHolder";
    private static final String JPA_HOLDER = "org.springframework.orm.jpa.EntityManagerHolder";

    private ThreadConnections() {}

    /** Says whether the thread has a connection out of its pool, as it does under open-in-view after its first query. */
    public static boolean holdsOne() {
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            try {
                if (is(JDBC_HOLDER, resource)
                        ? get(resource, "getConnectionHandle") != null
                        : is(JPA_HOLDER, resource) && isConnected(resource)) {
                    return true;
                }
            } catch (RuntimeException unknown) {
                // A caller that is taken to hold one never waits, which costs a load at worst.
                return true;
            }
        }
        return false;
    }

    /** Only Hibernate keeps a connection between queries. */
    private static boolean isConnected(Object jpaHolder) {
        Object session = Objects.requireNonNull(get(jpaHolder, "getEntityManager", "getDelegate"));
        return session.getClass().getName().startsWith("org.hibernate.")
                && Boolean.TRUE.equals(
                        get(session, "getJdbcCoordinator", "getLogicalConnection", "isPhysicallyConnected"));
    }

    /**
     * Says whether part of the transaction's work may have been rolled back. Before 6.2 Spring announces no savepoint, but
     * in every version the JDBC connection holder counts them. Without that field, any transaction may have had one.
     */
    static boolean usedSavepoints() {
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (is(JDBC_HOLDER, resource)) {
                Field counter = ReflectionUtils.findField(resource.getClass(), "savepointCounter");
                if (counter == null
                        || !counter.trySetAccessible()
                        || !Integer.valueOf(0).equals(ReflectionUtils.getField(counter, resource))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean is(String className, Object resource) {
        Class<?> type = resource.getClass();
        while (type != null && !type.getName().equals(className)) {
            type = type.getSuperclass();
        }
        return type != null;
    }

    private static @Nullable Object get(Object start, String... getters) {
        Object value = start;
        for (String getter : getters) {
            Class<?> type = Objects.requireNonNull(value).getClass();
            Method method = Objects.requireNonNull(ReflectionUtils.findMethod(type, getter));
            // Hibernate 7 declares one of these public methods in a class that is not public.
            ReflectionUtils.makeAccessible(method);
            value = ReflectionUtils.invokeMethod(method, value);
        }
        return value;
    }
}
