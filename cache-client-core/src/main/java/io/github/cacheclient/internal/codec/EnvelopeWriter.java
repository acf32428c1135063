package io.github.cacheclient.internal.codec;

/** A binding that writes the whole envelope itself. */
public interface EnvelopeWriter {
    byte[] encodeExpiring(Object value, long expireAtMillis);
}
