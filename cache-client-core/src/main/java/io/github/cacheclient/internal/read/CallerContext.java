package io.github.cacheclient.internal.read;

import io.micrometer.context.ContextSnapshotFactory;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.core.task.TaskDecorator;
import org.springframework.util.ClassUtils;

/** Lends the caller's context to a background task, and leaves the task's thread as it found it. */
final class CallerContext {
    private static final boolean MICROMETER =
            ClassUtils.isPresent("io.micrometer.context.ContextSnapshotFactory", CallerContext.class.getClassLoader());

    private CallerContext() {}

    static Runnable around(Runnable task, TaskDecorator decorator) {
        Runnable decorated = decorator.decorate(task);
        Runnable propagated = MICROMETER ? Micrometer.around(decorated) : decorated;
        Map<String, String> callers = MDC.getCopyOfContextMap();
        return () -> {
            Map<String, String> own = MDC.getCopyOfContextMap();
            setMdc(callers);
            try {
                propagated.run();
            } finally {
                setMdc(own);
            }
        };
    }

    private static void setMdc(@Nullable Map<String, String> entries) {
        if (entries == null) {
            MDC.clear();
        } else {
            MDC.setContextMap(entries);
        }
    }

    /** Loaded only when the optional library is there. */
    private static final class Micrometer {
        private static final ContextSnapshotFactory SNAPSHOTS =
                ContextSnapshotFactory.builder().clearMissing(true).build();

        static Runnable around(Runnable task) {
            return SNAPSHOTS.captureAll().wrap(task);
        }
    }
}
