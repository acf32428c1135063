package io.github.cacheclient.internal.format;

import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.internal.codec.EnvelopeWriter;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Text that says nothing about its shape, for one declared type: what interop and a user's own codec write, and what
 * format 1 and other programs hold. The client's codec writes and reads it. Thread-safe.
 *
 * @param <V> the declared type
 */
record UnmarkedEntries<V>(TextLayout layout, CacheCodec.Binding<V> binding) {
    /** Returns an entry, with no envelope if it expires {@link Stored#NEVER}. */
    byte[] write(V value, long expireAt) {
        byte[] json = binding.encode(value);
        if (json.length == 0 || json[0] == '!') {
            throw new UnstorableValue("was not turned into JSON by the codec");
        }
        if (expireAt == Stored.NEVER) {
            return layout.plain(json);
        }
        return layout.enveloped(
                binding instanceof EnvelopeWriter writer
                        ? writer.encodeExpiring(value, expireAt)
                        : Envelope.around(json, expireAt));
    }

    /** The mark, if there is one, is of the generation alone and has been checked. */
    Stored<V> read(byte[] content, boolean hasMark, boolean expectEnvelope) {
        Envelope place = layout.locate(content, hasMark, expectEnvelope);
        if (!place.hasData()) {
            return new Stored<>(null, place.expireAt(), null);
        }
        Supplier<V> decoder = () -> binding.decode(content, place.from(), place.to() - place.from());
        return new Stored<>(Objects.requireNonNull(decoder.get(), "Stored null"), place.expireAt(), decoder);
    }
}
