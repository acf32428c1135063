package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.assertSame;
import static io.github.cacheclient.internal.format.Fixtures.bytes;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static io.github.cacheclient.internal.format.Fixtures.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import cn.hutool.json.JSONObject;
import cn.hutool.json.JSONUtil;
import com.baomidou.mybatisplus.extension.plugins.pagination.Page;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.format.Fixtures.Box;
import io.github.cacheclient.internal.format.Fixtures.Shop;
import io.github.cacheclient.internal.format.Fixtures.Status;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HutoolCodecTest {
    private final StoredFormats hutool = new StoredFormats(CacheCodec.hutool());

    /** The envelope of the hand-written class. */
    public static class RedisData {
        public LocalDateTime expireTime;
        public Object data;
    }

    static class Task implements Runnable {
        @Override
        public void run() {}
    }

    @TestFactory
    Stream<DynamicTest> writesTheBytesThatHutoolWritesAndEitherCodecReadsThem() {
        return Stream.of(
                        Map.entry(Shop.class, shop(1)),
                        Map.entry(generic(List.class, Shop.class), List.of(shop(1), shop(2))),
                        Map.entry(generic(Box.class, Shop.class), new Box<>(shop(1))))
                .map(row -> dynamicTest(row.getKey().getTypeName(), () -> {
                    RedisData envelope = new RedisData();
                    envelope.data = row.getValue();
                    envelope.expireTime =
                            LocalDateTime.ofInstant(Instant.ofEpochMilli(5_000_123), ZoneId.systemDefault());
                    byte[] plain = hutool.of(row.getKey()).write(row.getValue());
                    byte[] expiring = hutool.of(row.getKey()).writeExpiring(row.getValue(), 5_000_123);
                    assertThat(text(plain)).isEqualTo(JSONUtil.toJsonStr(row.getValue()));
                    assertThat(text(expiring)).isEqualTo(JSONUtil.toJsonStr(envelope));
                    for (StoredFormats reader : List.of(hutool, TYPES)) {
                        assertSame(reader.of(row.getKey()).read(plain, true).value(), row.getValue());
                        assertSame(reader.of(row.getKey()).read(expiring, false).value(), row.getValue());
                    }
                }));
    }

    public static class Event {
        public Instant at = Instant.ofEpochSecond(5, 6);
        public LocalTime opens = LocalTime.NOON;
        public LocalDateTime local = LocalDateTime.of(2024, 5, 6, 7, 8, 9, 123_456_789);
        public byte[] digest = {1, 2};
        public String note = "unset";
    }

    @Test
    void whatAnInstanceWithoutInteropWroteIsReadUnchanged() {
        Event event = new Event();
        event.at = event.at.plusNanos(1);
        event.note = null;
        StoredFormat<Event> writer = TYPES.of(Event.class);
        byte[] formatOne = bytes(text(writer.write(event)));
        for (byte[] content : List.of(
                formatOne, writer.write(event), writer.in(ValueFormat.BINARY).write(event))) {
            assertSame(hutool.of(Event.class).read(content, false).value(), event);
        }
        assertSame(
                hutool.of(Event.class)
                        .read(writer.writeExpiring(event, 1), true)
                        .value(),
                event);
    }

    @Test
    void textThatBothCodecsWouldWriteIsReadByHutool() {
        StoredFormat<Box<Object>> boxes = hutool.of(generic(Box.class, Object.class));
        assertThat(boxes.read(bytes("{\"content\":{\"a\":1}}"), false).value().content)
                .isInstanceOf(JSONObject.class);
    }

    @Test
    void aTypeThatHutoolCannotReadBackIsRefusedAtTheFirstWrite() {
        assertThatThrownBy(() -> hutool.of(Runnable[].class).writeExpiring(new Runnable[] {new Task()}, 1))
                .isInstanceOf(CacheValueException.class)
                .hasMessageContainingAll("Runnable[]", "Hutool");
    }

    public static class Fluent {
        public String name = "n";
        private Long total;

        public Long total() {
            return total;
        }
    }

    @Test
    void aFieldThatHutoolWouldDropIsRefusedByName() {
        StoredFormat<List<Fluent>> type = hutool.of(generic(List.class, Fluent.class));
        Fluent value = new Fluent();
        type.write(List.of(value));
        value.total = 5L;
        assertThatThrownBy(() -> type.writeExpiring(List.of(value), 1))
                .isInstanceOf(CacheValueException.class)
                .hasMessageContaining("field total would be lost by Hutool");
    }

    public static class Branch extends Shop {}

    public static class Tier {
        static final Tier GOLD = new Tier();

        public String name = "gold";
    }

    @TestFactory
    Stream<DynamicTest> whatHutoolWouldReturnAsAnotherClassOrInstanceIsRefused() {
        return Stream.<Map.Entry<Type, Object>>of(
                        Map.entry(List.class, List.of(shop(1))),
                        Map.entry(Set.class, Set.of(shop(1))),
                        Map.entry(Object[].class, new Object[] {shop(1)}),
                        Map.entry(Box.class, new Box<>(shop(1))),
                        Map.entry(Page.class, new Page<Shop>().setRecords(List.of(shop(1)))),
                        Map.entry(Map.class, Map.of(1L, "a")),
                        Map.entry(Map.class, Map.of("id", 1L)),
                        Map.entry(Shop.class, new Branch()),
                        Map.entry(Tier.class, Tier.GOLD))
                .map(row -> dynamicTest(
                        row.getKey().getTypeName(),
                        () -> assertThatThrownBy(() -> hutool.of(row.getKey()).write(row.getValue()))
                                .isInstanceOf(CacheValueException.class)
                                .hasMessageContainingAll("would come back as a", "without interop")));
    }

    @SuppressWarnings("IdentityHashMapUsage")
    public static class Link {
        public Map<String, String> headers = new IdentityHashMap<>(Map.of("a", "b"));
    }

    @Test
    void whatWouldFailWithoutInteropFailsWithIt() {
        assertThat(CacheCodec.hutool().bind(Link.class).encode(new Link())).isNotEmpty();
        for (StoredFormats formats : List.of(TYPES, hutool)) {
            assertThatThrownBy(() -> formats.of(Link.class).write(new Link())).hasMessageContaining("IdentityHashMap");
        }
    }

    @Test
    void interopWritesTextWithNoMarkWhateverTheCodecAndTheSize() {
        List<Shop> shops = Collections.nCopies(100, shop(1));
        for (CacheCodec codec : List.of(CacheCodec.hutool(), CacheCodec.jackson())) {
            byte[] content =
                    new StoredFormats(codec, true).ofInstance(shops).at(7).write(shops);

            assertThat(new String(content, UTF_8)).startsWith("[{").endsWith("}]");
        }
    }

    @Test
    void aStringIsStoredWithoutQuotes() {
        assertThat(text(hutool.of(String.class).write("[{\"id\":1}]"))).isEqualTo("[{\"id\":1}]");
    }

    @TestFactory
    Stream<DynamicTest> singleValuesAndLookalikesComeBackUnderEveryStrategy() {
        return Stream.<Object>of(
                        "",
                        " ",
                        "null",
                        "!lease:a:1",
                        "\"a\"",
                        "a",
                        "12",
                        "{\"expireTime\":1}",
                        "{\"data\":1,\"expireTime\":1}",
                        42L,
                        true,
                        new BigDecimal("1.5"),
                        Status.OPEN,
                        Map.of("data", 1L, "expireTime", 2L),
                        Map.of("expireTime", 2L))
                .map(value -> dynamicTest("[" + value + "]", () -> {
                    StoredFormat<Object> type = hutool.ofInstance(value);
                    assertThat(text(type.write(value))).isNotEmpty().doesNotStartWith("!");
                    for (boolean expectEnvelope : List.of(true, false)) {
                        assertThat(type.read(type.write(value), expectEnvelope).value())
                                .isEqualTo(value);
                        assertThat(type.read(type.writeExpiring(value, 1), expectEnvelope)
                                        .value())
                                .isEqualTo(value);
                    }
                }));
    }

    @Test
    void hutoolSkipsTheWhitespaceThatMarksAnEnvelope() {
        Map<String, Long> value = Map.of("a", 1L);
        String content = text(hutool.ofInstance(value).writeExpiring(value, 1));
        assertThat(content).startsWith("\t");
        assertThat(((JSONObject) JSONUtil.toBean(content, RedisData.class).data).getLong("a"))
                .isEqualTo(1L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "oops", "7", "{\"id\":", " "})
    void textThatIsNoBeanIsUndecodable(String content) {
        assertThatThrownBy(() -> hutool.of(Shop.class).read(bytes(content), false))
                .isInstanceOf(RuntimeException.class);
    }

    @Test
    void aMissingHutoolIsNamedWithTheFix() throws Exception {
        ClassLoader withoutHutool =
                new ReloadingLoader(name -> name.startsWith("io.github.cacheclient."), "cn.hutool.");
        Class<?> codec = withoutHutool.loadClass(CacheCodec.class.getName());
        assertThat(codec.getMethod("jackson").invoke(null)).isNotNull();
        assertThatThrownBy(() -> codec.getMethod("hutool").invoke(null))
                .cause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("cn.hutool:hutool-all");
    }
}
