package io.github.cacheclient.internal.tx;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * A moment no later than the current transaction's snapshot. Spring's TransactionExecutionListener tells it; that is
 * implemented by a proxy, since it is newer than the Spring that this is compiled against.
 */
final class TransactionStart extends BoundToTransaction {
    private static final String LISTENER = "org.springframework.transaction.TransactionExecutionListener";
    private static final ThreadLocal<Long> BEGINNING = new ThreadLocal<>();
    private static final ThreadLocal<@Nullable TransactionStart> INNERMOST = new ThreadLocal<>();

    final long nanos;

    /** Whether another manager's transaction is open around this one, so that a loader may see its uncommitted rows. */
    final boolean insideAnother;

    private final PlatformTransactionManager manager;
    private final @Nullable TransactionStart outer = INNERMOST.get();

    private TransactionStart(long nanos, PlatformTransactionManager manager) {
        super(TransactionStart.class);
        this.nanos = nanos;
        this.manager = manager;
        this.insideAnother = outer != null && (outer.insideAnother || outer.manager != manager);
    }

    @Override
    public void afterCompletion(int status) {
        super.afterCompletion(status);
        INNERMOST.set(outer);
    }

    static @Nullable TransactionStart current() {
        return (TransactionStart) TransactionSynchronizationManager.getResource(TransactionStart.class);
    }

    static boolean watch(PlatformTransactionManager manager) {
        Method getter = ReflectionUtils.findMethod(manager.getClass(), "getTransactionExecutionListeners");
        if (getter == null) {
            return false;
        }
        ClassLoader loader = PlatformTransactionManager.class.getClassLoader();
        Class<?> type = ClassUtils.resolveClassName(LISTENER, loader);
        Object listener = Proxy.newProxyInstance(
                loader, new Class<?>[] {type}, (proxy, method, args) -> onEvent(manager, proxy, method, args));
        // Replaced, not added to: the manager keeps whichever collection it was given, which may be immutable.
        Collection<Object> listeners =
                new ArrayList<>((Collection<?>) Objects.requireNonNull(ReflectionUtils.invokeMethod(getter, manager)));
        listeners.removeIf(listener::equals);
        listeners.add(listener);
        Method setter =
                ReflectionUtils.findMethod(manager.getClass(), "setTransactionExecutionListeners", Collection.class);
        ReflectionUtils.invokeMethod(Objects.requireNonNull(setter), manager, listeners);
        return true;
    }

    private static @Nullable Object onEvent(
            PlatformTransactionManager manager, Object proxy, Method method, Object[] args) {
        switch (method.getName()) {
            case "beforeBegin" -> BEGINNING.set(System.nanoTime());
            case "afterBegin" -> began(manager, args[1] == null && isNew(args[0]));
            default -> {
                return switch (method.getName()) {
                    case "equals" -> String.valueOf(args[0]).equals(proxy.toString());
                    case "hashCode" -> proxy.toString().hashCode();
                    case "toString" -> TransactionStart.class.getName();
                    default -> null;
                };
            }
        }
        return null;
    }

    /** A savepoint is announced too, but keeps the snapshot of the transaction around it. */
    private static boolean isNew(Object execution) {
        return ((TransactionExecution) execution).isNewTransaction();
    }

    private static void began(PlatformTransactionManager manager, boolean newTransaction) {
        Long nanos = BEGINNING.get();
        BEGINNING.remove();
        if (newTransaction
                && nanos != null
                && TransactionSynchronizationManager.isSynchronizationActive()
                && current() == null) {
            TransactionStart start = new TransactionStart(nanos, manager);
            start.bind();
            INNERMOST.set(start);
        }
    }
}
