package io.github.cacheclient.internal.codec.hutool;

import static java.nio.charset.StandardCharsets.UTF_8;

import cn.hutool.core.convert.Convert;
import cn.hutool.json.JSONUtil;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.internal.codec.EnvelopeWriter;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.HeapLimit;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.LazyState;
import io.github.cacheclient.internal.codec.ReachedClasses;
import io.github.cacheclient.internal.codec.UnstorableValue;
import io.github.cacheclient.internal.codec.json.JacksonCodec;
import io.github.cacheclient.internal.codec.json.JsonBinding;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the calls that a hand-written cache class makes, so that either reads what the other wrote. */
final class HutoolBinding<V> implements CacheCodec.Binding<V>, EnvelopeWriter {
    private final Type type;
    private final JsonBinding<V> jackson;

    /** The most fields of any class that Hutool may build for the type. */
    private final int maxFields;

    HutoolBinding(Type type) {
        this.type = type;
        this.jackson = new JacksonCodec().bind(type);
        this.maxFields = ReachedClasses.of(type, known -> false).stream()
                .filter(reached -> Kind.of(reached) == Kind.BEAN)
                .mapToInt(bean -> Layout.of(bean).all().size())
                .max()
                .orElse(0);
    }

    @Override
    public byte[] encode(V given) {
        GraphCheck.checkUnmarked(given, jackson.constants());
        Object value = LazyState.loaded(given);
        byte[] json = write(value);
        HeapLimit.checkText(json, maxFields);
        HutoolCheck.requireKept(value, read(json));
        return json;
    }

    @Override
    public byte[] encodeExpiring(Object given, long expireAtMillis) {
        return write(new Expiring(expireAtMillis, LazyState.loaded(given)));
    }

    @Override
    public V decode(byte[] content, int offset, int length) {
        byte[] json = Arrays.copyOfRange(content, offset, offset + length);
        HeapLimit.checkText(json, maxFields);
        V value = writtenByDefaultCodec(json);
        return value != null ? value : read(json);
    }

    /**
     * Format 1 has no mark to say that the default codec wrote it, and Hutool would misread that codec's times and
     * bytes without an error. Returns the value if that codec writes exactly this text for it and
     * Hutool does not.
     */
    private @Nullable V writtenByDefaultCodec(byte[] json) {
        try {
            V value = jackson.decode(json, 0, json.length);
            return value != null && Arrays.equals(jackson.encode(value), json) && !Arrays.equals(write(value), json)
                    ? value
                    : null;
        } catch (UnstorableValue notItsText) {
            return null;
        }
    }

    @SuppressWarnings("unchecked")
    private V read(byte[] json) {
        try {
            return (V) Objects.requireNonNull(parse(new String(json, UTF_8)));
        } catch (RuntimeException e) {
            throw UnstorableValue.behind(e, "cannot be read back by Hutool. Turn interop off, or cache a DTO");
        }
    }

    private Object parse(String text) {
        if (type == String.class && isBare(text)) {
            return text;
        }
        String json = text.strip();
        if (json.startsWith("{")) {
            return JSONUtil.parseObj(json).toBean(type);
        } else if (json.startsWith("[")) {
            return JSONUtil.parseArray(json).toBean(type);
        } else if (json.equals("null")) {
            throw new UnstorableValue("is null");
        }
        return Convert.convert(type, JSONUtil.parseArray("[" + json + "]").get(0));
    }

    private static boolean isDocument(Object value) {
        return value instanceof String text ? isBare(text) : Kind.of(value.getClass()) != Kind.LEAF;
    }

    /** Hutool stores a string without quotes. We add them where it would pass for an absence, a lease or quoted text. */
    private static boolean isBare(String text) {
        return !text.isEmpty() && text.charAt(0) > '"' && !text.equals("null");
    }

    /** What Hutool makes of a lone number or date depends on its version; inside an array it does not. */
    private static String scalar(Object value) {
        String array = JSONUtil.toJsonStr(List.of(value));
        return array.substring(1, array.length() - 1);
    }

    private static byte[] write(Object value) {
        try {
            return (isDocument(value) ? JSONUtil.toJsonStr(value) : scalar(value)).getBytes(UTF_8);
        } catch (RuntimeException e) {
            throw UnstorableValue.behind(e, "cannot be written by Hutool");
        }
    }

    /** The envelope as a bean, so that Hutool orders its members as it does for the hand-written one. */
    public static final class Expiring {
        public final long expireTime;
        public final Object data;

        Expiring(long expireTime, Object data) {
            this.expireTime = expireTime;
            this.data = data;
        }
    }
}
