package io.github.cacheclient.internal.codec;

import io.github.cacheclient.internal.codec.Layout.Slot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Walks a value before a text codec does, and refuses what would send that into a loop or to the database. */
public final class GraphCheck {
    public static final int MAX_BYTES = 16 * 1024 * 1024;
    public static final int MAX_DEPTH = 200;

    private final List<Object> ancestors = new ArrayList<>();
    private final List<Object> constantsMet = new ArrayList<>();
    private final @Nullable Constants constants;

    /** Every part takes two bytes or more. Counting stops a small graph that unfolds into a huge tree. */
    private long partsLeft;

    private GraphCheck(int maxBytes, @Nullable Constants constants) {
        this.partsLeft = maxBytes / 2;
        this.constants = constants;
    }

    /** Returns the value, or the entity behind it if it is a proxy. */
    public static Object check(Object value) {
        new GraphCheck(MAX_BYTES, null).visit(value);
        return LazyState.loaded(value);
    }

    /** Also refuses the constants that JSON cannot name, and returns the others. */
    public static List<Object> check(Object value, int maxBytes, Constants constants) {
        int searched = constants.fieldCount();
        GraphCheck check = new GraphCheck(maxBytes, constants);
        check.visit(value);
        return constants.fieldCount() == searched ? check.constantsMet : check(value, maxBytes, constants);
    }

    /** For text that has no mark, which is where the state of a constant is checked. */
    public static void checkUnmarked(Object value, Constants constants) {
        List<Object> met = check(value, MAX_BYTES, constants);
        if (!met.isEmpty()) {
            throw UnstorableValue.secondInstanceOf(met.get(0));
        }
    }

    private void visit(@Nullable Object part) {
        if (part == null || Scalars.isAlwaysImmutable(part.getClass())) {
            return;
        }
        Object value = LazyState.loaded(part);
        Kind kind = Kind.of(value.getClass());
        if (isConstant(value, kind) || kind == Kind.LEAF) {
            return;
        }
        enter(value);
        switch (kind) {
            case BEAN -> visitFields(value);
            case COLLECTION -> visitAll((Collection<?>) value);
            case OPTIONAL -> visit(((Optional<?>) value).orElse(null));
            case MAP -> {
                visitAll(((Map<?, ?>) value).keySet());
                visitAll(((Map<?, ?>) value).values());
            }
            default -> visitAll(value instanceof Object[] array ? Arrays.asList(array) : List.of());
        }
        ancestors.remove(ancestors.size() - 1);
    }

    private boolean isConstant(Object value, Kind kind) {
        if (constants != null && constants.nameOf(value) == null) {
            return false;
        }
        boolean named = kind == Kind.BEAN && Constants.of(value.getClass()).nameOf(value) != null;
        if (named) {
            constantsMet.add(value);
        } else if (constants != null) {
            throw UnstorableValue.secondInstanceOf(value);
        }
        return named;
    }

    private void enter(Object value) {
        for (Object ancestor : ancestors) {
            if (ancestor == value) {
                throw new UnstorableValue(
                        "refers back to the " + value.getClass().getName()
                                + " that holds it, which JSON cannot express. Use format auto without interop,"
                                + " mark the back-reference transient, or cache a DTO");
            }
        }
        if (ancestors.size() == MAX_DEPTH) {
            throw UnstorableValue.tooDeep();
        }
        ancestors.add(value);
    }

    private void visitFields(Object bean) {
        Layout layout = Layout.of(bean.getClass());
        count(layout.stored().size());
        for (Slot slot : layout.nested()) {
            try {
                visit(slot.get(bean));
            } catch (UnstorableValue refusal) {
                throw refusal.in(slot.name());
            }
        }
    }

    private void visitAll(Collection<?> elements) {
        count(elements.size());
        for (Object element : elements) {
            visit(element);
        }
    }

    private void count(int more) {
        partsLeft -= more;
        if (partsLeft < 0) {
            throw UnstorableValue.tooLarge();
        }
    }
}
