package io.github.cacheclient.internal.codec;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.cacheclient.internal.codec.Layout.Slot;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds an instance from its stored fields: with a record's canonical constructor, else a {@code @JsonCreator} whose
 * parameters all name fields, else the constructor without parameters, else with no constructor at all.
 */
public final class Creator {
    /** Stands for a null that was stored. A Java null is a member that was missing, and keeps the field's default. */
    public static final Object NULL = new Object();

    private static final ClassValue<Creator> CREATORS = new ClassValue<>() {
        @Override
        protected Creator computeValue(Class<?> type) {
            return choose(type);
        }
    };

    private final Layout layout;
    private final Slot[] slots;
    private final @Nullable Executable executable;
    private final int[] arguments;
    private final int[] assigned;
    private volatile boolean hasCreated;

    private Creator(Layout layout, @Nullable Executable executable, int... arguments) {
        this.layout = layout;
        this.slots = layout.stored().toArray(Slot[]::new);
        this.executable = executable;
        this.arguments = arguments;
        this.assigned = IntStream.range(0, slots.length)
                .filter(position -> Arrays.stream(arguments).noneMatch(argument -> argument == position))
                .toArray();
    }

    public static Creator of(Class<?> type) {
        return CREATORS.get(type);
    }

    /** Whether a class that is stored by its fields, and is not a record, is built by a {@code @JsonCreator}. */
    public static boolean isAnnotated(Class<?> type) {
        Layout layout = Layout.of(type);
        return !type.isRecord()
                && layout.isComplete()
                && !layout.serializesItself()
                && candidates(type).anyMatch(candidate -> annotated(candidate, layout) != null);
    }

    private static Stream<Executable> candidates(Class<?> type) {
        return Stream.concat(
                Arrays.stream(type.getDeclaredConstructors()),
                Arrays.stream(type.getDeclaredMethods()).filter(method -> Modifier.isStatic(method.getModifiers())));
    }

    /** Takes a value for each of {@link Layout#stored}. */
    public Object create(@Nullable Object[] values) {
        Object instance = executable == null ? layout.allocator().newInstance() : call(executable, values);
        for (int position : assigned) {
            Object value = values[position];
            if (value != null) {
                slots[position].set(instance, value == NULL ? null : value);
            }
        }
        return instance;
    }

    /** Whether {@link #create} is known to give an instance its fields back as they are. A constructor may alter them or fail, and a factory may choose a subclass. */
    public boolean rebuilds(Object instance) {
        if (arguments.length == 0 && hasCreated) {
            return true;
        }
        @Nullable Object[] values = new Object[slots.length];
        for (int i = 0; i < slots.length; i++) {
            values[i] = slots[i].get(instance);
        }
        for (int position : arguments) {
            Object value = values[position];
            // The constructor must not get the chance to change the caller's value.
            if (value != null && !Scalars.isImmutable(value.getClass())) {
                return false;
            }
        }
        Object rebuilt = create(values);
        if (rebuilt.getClass() != instance.getClass()) {
            return false;
        }
        if (arguments.length == 0) {
            hasCreated = true;
        }
        for (int position : arguments) {
            if (!Objects.equals(slots[position].get(rebuilt), values[position])) {
                return false;
            }
        }
        return true;
    }

    private Object call(Executable target, @Nullable Object[] values) {
        @Nullable Object[] passed = new Object[arguments.length];
        for (int i = 0; i < passed.length; i++) {
            Object value = values[arguments[i]];
            passed[i] = value != null && value != NULL ? value : zero(slots[arguments[i]].field());
        }
        try {
            return target instanceof Method factory
                    ? factory.invoke(null, passed)
                    : ((Constructor<?>) target).newInstance(passed);
        } catch (ReflectiveOperationException e) {
            throw UnstorableValue.behind(e, "cannot be rebuilt, because " + target + " failed");
        }
    }

    public static @Nullable Object zero(Field field) {
        return field.getType().isPrimitive() ? Array.get(Array.newInstance(field.getType(), 1), 0) : null;
    }

    private static Creator choose(Class<?> type) {
        Layout layout = Layout.of(type).complete();
        Creator chosen = new Creator(layout, null);
        for (Executable candidate : candidates(type).toList()) {
            int[] arguments = type.isRecord() ? canonical(type, candidate, layout) : annotated(candidate, layout);
            if (arguments != null && candidate.trySetAccessible()) {
                return new Creator(layout, candidate, arguments);
            }
            if (candidate instanceof Constructor && candidate.getParameterCount() == 0) {
                chosen = candidate.trySetAccessible() ? new Creator(layout, candidate) : chosen;
            }
        }
        return chosen;
    }

    private static int @Nullable [] canonical(Class<?> type, Executable candidate, Layout layout) {
        List<RecordComponent> components = List.of(type.getRecordComponents());
        Object[] types = components.stream().map(RecordComponent::getType).toArray();
        return candidate instanceof Constructor && Arrays.equals(types, candidate.getParameterTypes())
                ? components.stream()
                        .mapToInt(component -> layout.positions().getOrDefault(component.getName(), -1))
                        .toArray()
                : null;
    }

    private static int @Nullable [] annotated(Executable candidate, Layout layout) {
        JsonCreator creator = candidate.getAnnotation(JsonCreator.class);
        if (creator == null || creator.mode() == JsonCreator.Mode.DISABLED) {
            return null;
        }
        int[] arguments = Arrays.stream(candidate.getParameters())
                .mapToInt(parameter -> IntStream.range(0, layout.stored().size())
                        .filter(position -> feeds(layout.stored().get(position).field(), parameter))
                        .findFirst()
                        .orElse(-1))
                .toArray();
        return Arrays.stream(arguments).allMatch(position -> position >= 0) ? arguments : null;
    }

    private static boolean feeds(Field field, Parameter parameter) {
        JsonProperty wanted = parameter.getAnnotation(JsonProperty.class);
        JsonProperty offered = field.getAnnotation(JsonProperty.class);
        boolean named = field.getName().equals(parameter.getName())
                || (wanted != null && wanted.value().equals(field.getName()))
                || (wanted != null
                        && offered != null
                        && !wanted.value().isEmpty()
                        && wanted.value().equals(offered.value()));
        return named && parameter.getType().isAssignableFrom(field.getType());
    }
}
