package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.bytes;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.format.Fixtures.Shop;
import java.lang.ref.WeakReference;
import java.lang.reflect.Type;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.ParameterizedTypeReference;

class StoredFormatsTest {
    private final StoredFormats types = new StoredFormats(CacheCodec.jackson());

    @Test
    void equalTypesShareOneInstance() {
        assertThat(types.of(Shop.class)).isSameAs(types.of(Shop.class)).isSameAs(types.ofInstance(shop(1)));
        assertThat(types.of(new ParameterizedTypeReference<List<Shop>>() {}.getType()))
                .isSameAs(types.of(new ParameterizedTypeReference<List<Shop>>() {}.getType()));
    }

    @Test
    void aReplacedCodecGetsEnvelopesAndAbsenceButMayNotPassForALease() {
        StoredFormat<String> verbatim = new StoredFormats(new CacheCodec() {
                    @Override
                    @SuppressWarnings("unchecked")
                    public <V> Binding<V> bind(Type type) {
                        return (Binding<V>) new Binding<String>() {
                            @Override
                            public byte[] encode(String value) {
                                return bytes(value);
                            }

                            @Override
                            public String decode(byte[] json, int offset, int length) {
                                return new String(json, offset, length, UTF_8);
                            }
                        };
                    }
                })
                .of(String.class);
        for (String json : List.of("[1]", " [1]", "\t[1]", "{\"expireTime\":1}")) {
            assertThat(verbatim.read(verbatim.write(json), true).value()).isEqualTo(json);
            assertThat(verbatim.read(verbatim.writeExpiring(json, 5), false).value())
                    .isEqualTo(json);
        }
        assertThat(verbatim.read(new byte[0], false).value()).isNull();
        assertThatThrownBy(() -> verbatim.write("")).isInstanceOf(CacheValueException.class);
        assertThatThrownBy(() -> verbatim.write("!lease:a:1")).isInstanceOf(CacheValueException.class);
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "BINARY"})
    void aClassLoadedTwiceIsReturnedAsEachCallersOwn(ValueFormat form) throws Exception {
        byte[] content = types.of(Shop.class).in(form).write(shop(1));
        Class<?> twin = reloadShop();
        for (Class<?> own : List.of(Shop.class, twin)) {
            StoredFormat<Object> type = types.of(own);
            assertThat(type.read(content, false).value()).isExactlyInstanceOf(own);
            assertThat(type.copier(type.read(content, false)).source().get()).isExactlyInstanceOf(own);
            StoredFormat<List<Object>> lists = types.of(generic(List.class, own));
            assertThat(lists.read(bytes("[{}]"), false).value().get(0)).isExactlyInstanceOf(own);
        }
    }

    @Test
    void aDiscardedClassLoaderIsCollectedWhileTheClientLives() throws Exception {
        WeakReference<ClassLoader> loader = useAndDiscardALoader();
        await().until(() -> {
            System.gc();
            return loader.refersTo(null);
        });
        assertThat(types.of(Shop.class).write(shop(1))).isNotEmpty();
    }

    private WeakReference<ClassLoader> useAndDiscardALoader() throws Exception {
        Class<?> twin = reloadShop();
        StoredFormat<Object> type = types.of(twin);
        type.read(type.write(twin.getConstructor().newInstance()), false);
        return new WeakReference<>(twin.getClassLoader());
    }

    private static Class<?> reloadShop() throws ClassNotFoundException {
        return new ReloadingLoader(name -> name.startsWith(Fixtures.class.getName())).loadClass(Shop.class.getName());
    }
}
