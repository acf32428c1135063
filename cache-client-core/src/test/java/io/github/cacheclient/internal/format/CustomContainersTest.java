package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.isBinary;
import static io.github.cacheclient.internal.format.Fixtures.roundTrip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cn.hutool.json.JSONObject;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.format.Fixtures.Box;
import java.lang.reflect.Type;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A container of the application's own class is a subclass like any other, where a plain one is declared. */
@SuppressWarnings("serial")
class CustomContainersTest {
    private static final Type NAMES = generic(List.class, String.class);

    /** Like PageHelper's page, which a mapper returns as a List. */
    static class Counted<E> extends ArrayList<E> {
        long total;
        Runnable listener;
    }

    static class Reply extends HashMap<String, Object> {}

    private static Counted<String> counted() {
        Counted<String> page = new Counted<>();
        page.add("tea");
        page.total = 31;
        return page;
    }

    @Test
    void aListKeepsItsClassAndItsTotal() {
        List<Object> hits = List.of(roundTrip(NAMES, counted()), roundTrip(Box.class, new Box<>(counted())).content);

        assertThat(hits)
                .allSatisfy(hit -> assertThat(hit).isEqualTo(List.of("tea")).hasFieldOrPropertyWithValue("total", 31L));
    }

    @Test
    void aMapInAnObjectFieldCanBeCastAsOnAMiss() {
        Reply reply = new Reply();
        reply.put("code", 200);

        for (Object map : List.of(reply, new JSONObject().set("code", 200))) {
            assertThat(roundTrip(Box.class, new Box<>(map)).content)
                    .isEqualTo(map)
                    .hasSameClassAs(map);
        }
    }

    @Test
    void oneThatWouldLoseAFieldIsRefusedInEveryForm() {
        Counted<String> page = counted();
        for (StoredFormats formats : List.of(TYPES, new StoredFormats(CacheCodec.hutool()))) {
            assertThatThrownBy(() -> formats.of(NAMES).in(ValueFormat.JSON).write(page))
                    .hasMessageContainingAll("Counted that would lose", "copy it into a plain list");
        }

        page.listener = () -> {};
        assertThatThrownBy(() -> TYPES.of(NAMES).write(page)).hasMessageContainingAll("field listener", "transient");
    }

    /** It extends none of the JDK's concrete containers, and has no default constructor. */
    static class Rows extends AbstractList<String> {
        private final List<String> rows;
        private final long total;

        Rows(List<String> rows, long total) {
            this.rows = rows;
            this.total = total;
        }

        long getTotal() {
            return total;
        }

        @Override
        public String get(int index) {
            return rows.get(index);
        }

        @Override
        public int size() {
            return rows.size();
        }
    }

    @Test
    void aWrapperThatShowsAFieldKeepsIt() {
        Rows back = roundTrip(NAMES, new Rows(List.of("tea"), 31));

        assertThat(back).containsExactly("tea");
        assertThat(back.getTotal()).isEqualTo(31);
    }

    public static class Result extends LinkedHashMap<String, Object> {
        public Result() {
            put("code", 0);
            put("message", "ok");
        }
    }

    public static class Steps extends ArrayList<String> {
        public Steps() {
            add("start");
        }
    }

    @Test
    void whatAConstructorPutsInIsNotAddedAgain() {
        Result result = new Result();
        result.remove("code");
        result.put("data", 1L);
        Steps steps = new Steps();
        steps.add("end");

        for (Type type : List.of(Result.class, generic(Map.class, String.class, Object.class))) {
            assertThat(roundTrip(type, result))
                    .isExactlyInstanceOf(Result.class)
                    .containsExactlyEntriesOf(result);
        }
        for (Type type : List.of(Steps.class, NAMES)) {
            assertThat(roundTrip(type, steps)).isExactlyInstanceOf(Steps.class).containsExactly("start", "end");
        }
    }

    @Test
    void aViewIsStillPlainJson() {
        List<String> view = new AbstractList<>() {
            @Override
            public String get(int index) {
                return "tea";
            }

            @Override
            public int size() {
                return 1;
            }
        };

        assertThat(isBinary(TYPES.of(NAMES).write(view))).isFalse();
        assertThat(isBinary(TYPES.of(Map.class).write(Map.of("a", view)))).isFalse();
    }
}
