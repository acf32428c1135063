package io.github.cacheclient;

import io.github.cacheclient.internal.codec.hutool.HutoolCodec;
import io.github.cacheclient.internal.codec.json.JacksonCodec;
import java.lang.reflect.Type;

/**
 * Turns values into UTF-8 JSON and back. Absence, expiry and leases are not its concern. Implementations are
 * thread-safe.
 */
public interface CacheCodec {

    /**
     * Returns the default codec. It stores a value's fields with a Jackson mapper of its own, and refuses a value that
     * would come back changed. It also reads what Hutool wrote. A client that is given this codec itself, and not a
     * wrapper around it, also notices changed classes and has the binary form of {@link ValueFormat}.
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

    /** Returns the codec for one declared type. The client keeps the result, so this may be slow. */
    <V> Binding<V> bind(Type type);

    /**
     * The codec for one declared type.
     *
     * @param <V> the declared type
     */
    interface Binding<V> {

        /** Returns one JSON value, or throws if {@link #decode} would not give {@code value} back. */
        byte[] encode(V value);

        /** Returns a value that shares nothing mutable with any other. Any exception makes the entry a miss. */
        V decode(byte[] json, int offset, int length);
    }
}
