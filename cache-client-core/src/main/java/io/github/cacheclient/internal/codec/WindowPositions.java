package io.github.cacheclient.internal.codec;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The scroll position of each item of a Spring Data {@code Window}, which itself computes them with a lambda. Spring Data
 * is known by name here, since its older lines have no windows. This class's name is stored in Redis.
 */
record WindowPositions(List<Object> positions) implements IntFunction<Object> {

    static final String WINDOW = "org.springframework.data.domain.WindowImpl";

    @Override
    public Object apply(int index) {
        return positions.get(index);
    }

    /** Returns an equivalent window that holds no lambda. */
    static Object computedIn(Object window) {
        Class<?> api = ClassUtils.resolveClassName(
                "org.springframework.data.domain.Window", window.getClass().getClassLoader());
        List<?> items = (List<?>) call(ClassUtils.getMethod(api, "getContent"), window);
        Method positionAt = ClassUtils.getMethod(api, "positionAt", int.class);
        List<Object> positions = IntStream.range(0, items.size())
                .mapToObj(index -> call(positionAt, window, index))
                .toList();
        return call(
                ClassUtils.getMethod(api, "from", List.class, IntFunction.class, boolean.class),
                null,
                items,
                new WindowPositions(positions),
                call(ClassUtils.getMethod(api, "hasNext"), window));
    }

    private static Object call(Method method, @Nullable Object target, Object... arguments) {
        return Objects.requireNonNull(ReflectionUtils.invokeMethod(method, target, arguments));
    }
}
