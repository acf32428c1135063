package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.assertSame;
import static io.github.cacheclient.internal.format.Fixtures.bytes;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.instance;
import static io.github.cacheclient.internal.format.Fixtures.isBinary;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static io.github.cacheclient.internal.format.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.codec.UnstorableValue;
import io.github.cacheclient.internal.format.Fixtures.Box;
import io.github.cacheclient.internal.format.Fixtures.Shop;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ChoiceOfFormTest {
    private static final Type SHOPS = generic(List.class, Shop.class);

    private static List<Shop> shops(int count) {
        return LongStream.range(0, count).mapToObj(Fixtures::shop).toList();
    }

    @Test
    void autoWritesJsonOnlyIfThatIsSmallAndExact() {
        assertThat(isBinary(TYPES.of(SHOPS).write(shops(40)))).isFalse();
        assertThat(isBinary(TYPES.of(SHOPS).write(shops(60)))).isTrue();
        assertThat(isBinary(TYPES.of(Box.class).write(new Box<>(shop(1))))).isTrue();
        assertThat(isBinary(TYPES.of(SHOPS).in(ValueFormat.JSON).write(shops(60))))
                .isFalse();
        assertThat(isBinary(TYPES.of(SHOPS).in(ValueFormat.BINARY).write(shops(1))))
                .isTrue();
    }

    @Test
    void aBinaryValueKeepsItsLogicalExpiry() {
        StoredFormat<Object> format = TYPES.of(SHOPS).in(ValueFormat.BINARY);

        assertThat(format.read(format.writeExpiring(shops(1), 99), false).expireAt())
                .isEqualTo(99);
        assertThat(format.read(format.write(shops(1)), true).expireAt()).isEqualTo(Stored.NEVER);
    }

    @Test
    void anOutlineTellsTheFormAndTheExpiryWithoutAType() {
        for (ValueFormat form : List.of(ValueFormat.JSON, ValueFormat.BINARY)) {
            StoredFormat<Object> format = TYPES.of(Map.class).in(form).at(7);
            Map<String, Integer> lookalike = Map.of("expireTime", 1);
            boolean binary = form == ValueFormat.BINARY;

            assertThat(Outline.of(format.write(lookalike))).isEqualTo(new Outline(false, binary, Stored.NEVER));
            assertThat(Outline.of(format.writeExpiring(lookalike, 9))).isEqualTo(new Outline(false, binary, 9));
            assertThat(Outline.of(format.absence())).isEqualTo(new Outline(true, false, Stored.NEVER));
        }
        assertThat(Outline.of(new byte[0])).isEqualTo(new Outline(true, false, Stored.NEVER));
        assertThat(Outline.of(bytes("{\"expireTime\":9}"))).isEqualTo(new Outline(true, false, 9));
    }

    @Test
    void manyMoreThreadsThanInstancesOfForyEachGetTheirOwnValues() throws Exception {
        StoredFormat<List<Shop>> format = instance().<List<Shop>>of(SHOPS).in(ValueFormat.BINARY);
        ExecutorService threads = Executors.newFixedThreadPool(48);
        try {
            List<Callable<Boolean>> calls = IntStream.range(0, 500)
                    .<Callable<Boolean>>mapToObj(id -> () -> format.read(format.write(List.of(shop(id))), false)
                                    .value()
                                    .get(0)
                                    .id
                            == id)
                    .toList();
            for (Future<Boolean> own : threads.invokeAll(calls)) {
                assertThat(own.get()).isTrue();
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void foryLeavesNoThread() {
        Fixtures.roundTrip(ValueFormat.BINARY, SHOPS, shops(1));

        await().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("fory")));
    }

    /** Runs in a class loader that has no Fory. */
    public static class WithoutFory implements Runnable {
        @Override
        public void run() {
            assertThat(text(TYPES.of(SHOPS).write(shops(60)))).startsWith("[{\"id\":0,");
            assertThatThrownBy(() -> TYPES.of(Box.class).write(new Box<>(shop(1))))
                    .hasMessageContainingAll(
                            "Box", "needs the binary form", "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED");
        }
    }

    @Test
    void whereForyCannotRunAutoWritesJsonAndARefusalNamesTheFlag() throws Exception {
        ClassLoader loader = new ReloadingLoader(name -> name.startsWith("io.github.cacheclient."), "org.apache.fory.");

        ((Runnable) loader.loadClass(WithoutFory.class.getName())
                        .getConstructor()
                        .newInstance())
                .run();
    }

    /** Runs in a class loader that watches for Fory. */
    public static class SmallRow implements Runnable {
        @Override
        public void run() {
            assertSame(Fixtures.roundTrip(SHOPS, shops(2)), shops(2));
            byte[] other = TYPES.of(Long.class).write(1L);
            assertThatThrownBy(() -> TYPES.of(Shop.class).read(other, false)).isInstanceOf(UnstorableValue.class);
        }
    }

    @Test
    void foryIsNotLoadedForSmallJson() throws Exception {
        List<String> loaded = new ArrayList<>();
        ClassLoader loader = new ReloadingLoader(name -> loaded.add(name) && name.startsWith("io.github.cacheclient."));

        ((Runnable) loader.loadClass(SmallRow.class.getName()).getConstructor().newInstance()).run();

        assertThat(loaded).contains(Mark.class.getName()).noneMatch(name -> name.startsWith("org.apache.fory."));
    }
}
