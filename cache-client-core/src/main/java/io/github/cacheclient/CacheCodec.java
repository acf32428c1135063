package io.github.cacheclient;

import io.github.cacheclient.internal.codec.hutool.HutoolCodec;
import io.github.cacheclient.internal.codec.json.JacksonCodec;
import java.lang.reflect.Type;

/**
 * Turns values into UTF-8 JSON and back. The client itself handles "no such row" and expiry, so a codec never sees a
 * null value. Implementations must be thread-safe.
 */
public interface CacheCodec {

    /**
     * Returns the default codec. It stores a value's fields with a Jackson mapper of its own, and refuses a value that
     * would come back changed. It also reads what Hutool wrote.
     *
     * <p>Do not wrap it. Only a client that is given this very codec notices changed classes, and can use the binary
     * {@link ValueFormat}.
     */
    static CacheCodec jackson() {
        return new JacksonCodec();
    }

    /**
     * Returns the codec of interop mode, which writes and reads with Hutool's {@code JSONUtil}, at Hutool's precision.
     *
     * @throws IllegalStateException if Hutool is not on the class path
     */
    static CacheCodec hutool() {
        return new HutoolCodec();
    }

    /** Returns the codec for one declared type. The client keeps the result, so this method need not be fast. */
    <V> Binding<V> bind(Type type);

    /**
     * The codec for one declared type.
     *
     * @param <V> the declared type
     */
    interface Binding<V> {

        /** Returns {@code value} as one JSON value, or throws if {@link #decode} would not give it back. */
        byte[] encode(V value);

        /** Returns a new value that shares nothing mutable with any other. Any exception makes the entry a miss. */
        V decode(byte[] json, int offset, int length);
    }
}
