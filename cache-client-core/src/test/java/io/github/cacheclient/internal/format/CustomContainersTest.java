package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.isBinary;
import static io.github.cacheclient.internal.format.Fixtures.roundTrip;
import static org.assertj.core.api.Assertions.assertThat;

import cn.hutool.json.JSONObject;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.format.Fixtures.Box;
import java.lang.reflect.Type;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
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
    void oneThatCannotBeKeptStillGivesItsContent() {
        Counted<String> page = counted();
        page.listener = () -> {};

        assertThat(roundTrip(Box.class, new Box<>(List.of(page, Fixtures.Status.OPEN))).content)
                .isEqualTo(List.of(List.of("tea"), Fixtures.Status.OPEN));
        assertThat(roundTrip(ValueFormat.JSON, NAMES, (List<String>) counted())).containsExactly("tea");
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
